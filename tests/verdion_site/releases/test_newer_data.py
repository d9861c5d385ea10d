"""This release, run on data that a later one has upgraded."""

LATER = """from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
MigrationRecorder(connection).record_applied("tournaments", "9999_later")
connection.cursor().execute("ALTER TABLE tournaments_run RENAME COLUMN facts TO later")"""


def test_every_entrance_says_that_the_data_is_newer(verdion):
    verdion.run("shell", "-c", LATER)
    for command in "serve --port 0", "worker", "beat", "migrate", "mcp", "export any":
        assert "data is newer than this Verdion" in verdion.run(*command.split(), expect=2).stderr
