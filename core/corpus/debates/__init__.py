"""Reading debates, and telling who speaks in them and who is named."""
