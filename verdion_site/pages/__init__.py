"""Every view, form, socket and template tag, by feature."""
