"""What a paper reports: shares with their intervals, and the report on a study."""
