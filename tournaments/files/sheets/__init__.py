"""Spreadsheets and CSV: their cells as they are shown, and the tables that the cells form."""
