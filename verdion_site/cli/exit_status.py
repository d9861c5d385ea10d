"""What a command's exit status means. docs/commands.md has the table."""

CONSENSUS, BAD_INPUT, OTHER_RESULT, PAUSED, FINDING, INTERRUPTED = 0, 2, 3, 4, 5, 130
