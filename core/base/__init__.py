"""What every subject needs: refusals, progress, wording, files and processes."""
