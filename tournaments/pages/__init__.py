"""Home, Ask and a run's pages, and the sockets that keep them live."""
