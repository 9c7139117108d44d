"""The study and packet files. All SQL is here."""
