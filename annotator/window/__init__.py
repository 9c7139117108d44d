"""The window: a folder for each page, and the widgets that pages share."""
