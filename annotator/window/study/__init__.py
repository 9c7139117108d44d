"""The Study page: what is in the study, its blocks, and how far the team has come."""
