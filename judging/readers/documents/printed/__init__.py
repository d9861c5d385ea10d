"""Text at places on a page, from a PDF or a picture, and the order in which it is read."""
