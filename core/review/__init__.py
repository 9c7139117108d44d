"""What a reviewer asks to see, and the rows that come back."""
