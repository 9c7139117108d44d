"""Sheets, other tools' formats, exports and the report."""
