from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def preparing_cursor(self) -> Any:
        """For the few statements that run all the time. Planning is most of their cost."""
        self.ensure_connection()
        with self.wrap_database_errors:
            return self._prepare_cursor(psycopg.Cursor(self.connection))  # type: ignore[attr-defined]

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """The pool's own check waits twice as long after each dead connection, until it gives up.

        After a restart they are all dead, so the first one found has them all replaced.
        """
        connection = super().get_new_connection(conn_params)
        if self.pool:
            try:
                # With no round trip: a server that has gone left its last words, then hung up.
                connection.pgconn.consume_input()
                connection.pgconn.consume_input()
            except psycopg.Error:
                self.pool.putconn(connection)
                self.pool.drain()
                return super().get_new_connection(conn_params)
        return connection
