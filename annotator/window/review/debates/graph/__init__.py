"""A debate's speakers and links as a picture, on screen and in a file."""
