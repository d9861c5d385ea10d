from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """The pool's own check waits twice as long after each dead connection, until it gives up.

        After a restart they are all dead, so the first one found has them all replaced.
        """
        connection = super().get_new_connection(conn_params)
        if self.pool:
            try:
                connection.execute("")
            except psycopg.Error:
                self.pool.putconn(connection)
                self.pool.drain()
                return super().get_new_connection(conn_params)
        return connection
