"""Django's PostgreSQL backend, with prepared statements and a pool that outlives a restart."""
