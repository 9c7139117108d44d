"""The report on a study, and the datasheet of a gold standard."""
