"""A SQLite backend whose test is undone by a rollback, though Django sees every commit.

Django's own way puts a test inside `atomic`, where `on_commit` never fires and a call's
`close_old_connections` drops the test's data. Here the test's transaction lies below Django, and
each of the product's transactions is a savepoint in it.

Another thread has its own connection, and could see none of that. So its first query commits the
test's transaction. From there on commits are real, and the tables are emptied afterwards.
"""

import sqlite3
import threading
from contextlib import contextmanager, suppress

from django.db.backends.sqlite3 import base

from tests.support.waiting import wait_until

# Held by the test's thread during a statement or a transaction, in which nobody may commit for it.
_turn = threading.RLock()
_IN_THE_WAY = "Another thread needs the database during a transaction. Ask for transactional_db."


class DatabaseWrapper(base.DatabaseWrapper):
    uncommitted = None  # the connection that is inside a test's transaction
    _in_savepoint = False

    @contextmanager
    def undone_afterwards(self):
        self.ensure_connection()
        self.connection.execute("BEGIN IMMEDIATE")
        DatabaseWrapper.uncommitted = self
        try:
            with self.execute_wrapper(_in_turn):
                yield
        finally:
            with _turn:
                if DatabaseWrapper.uncommitted:
                    self._roll_back_test()
                else:
                    self._empty_tables()

    @staticmethod
    def _commit_test():
        assert _turn.acquire(timeout=20), _IN_THE_WAY
        try:
            if test := DatabaseWrapper.uncommitted:
                wait_until(test._try_to_commit, every=0.001)
                DatabaseWrapper.uncommitted = None
        finally:
            _turn.release()

    def _try_to_commit(self):
        """Fails while the test's thread has yet to fetch what an INSERT returned."""
        with suppress(sqlite3.OperationalError):
            self.connection.commit()
        return not self.connection.in_transaction

    def _roll_back_test(self):
        try:
            self.check_constraints()  # SQLite leaves foreign keys to a commit, and none came.
        finally:
            self.connection.rollback()
            DatabaseWrapper.uncommitted = None

    def _empty_tables(self):
        # Rows that refer to a content type hold its id from the start of the test run.
        tables = set(self.introspection.django_table_names()) - {"django_content_type"}
        self.ops.execute_sql_flush([f'DELETE FROM "{table}"' for table in tables])

    def get_new_connection(self, conn_params):
        self._join()
        return super().get_new_connection(conn_params)

    def create_cursor(self, name=None):
        self._join()
        return super().create_cursor(name)

    def _join(self):
        if self.uncommitted not in (None, self):
            self._commit_test()

    def _start_transaction_under_autocommit(self):
        with _turn:
            if self.uncommitted is self:
                self.cursor().execute("SAVEPOINT product")
                self._in_savepoint = _turn.acquire()
                return None
        return super()._start_transaction_under_autocommit()

    def _commit(self):
        return self._end_savepoint() if self._in_savepoint else super()._commit()

    def _rollback(self):
        if not self._in_savepoint:
            return super()._rollback()
        self.connection.execute("ROLLBACK TO product")
        return self._end_savepoint()

    def _end_savepoint(self):
        self.connection.execute("RELEASE product")
        self._in_savepoint = False
        _turn.release()

    def _set_autocommit(self, autocommit):
        if self.uncommitted is not self:  # Python's sqlite3 would commit.
            super()._set_autocommit(autocommit)

    def close(self):
        if self.uncommitted is self:
            self._commit_test()
        super().close()


def _in_turn(execute, sql, *rest):
    with _turn:
        # SQLite refuses this in a transaction, and nothing of the test's is bound for the disk.
        if DatabaseWrapper.uncommitted and sql.startswith("PRAGMA synchronous="):
            return None
        return execute(sql, *rest)
