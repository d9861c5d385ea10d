"""Where a review's findings go: a table, code scanning, a spreadsheet, the user's own Word file."""
