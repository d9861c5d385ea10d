"""The JSON API, and the MCP server: thin doors onto the functions that the pages use."""
