"""The tables that the cells of a sheet or a CSV file form."""
