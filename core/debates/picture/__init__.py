"""A debate as a picture. The window and the printed figure share its layout and names."""
