"""Readers of xlsx, xls and ods files. Each gives the cells as a spreadsheet shows them."""
