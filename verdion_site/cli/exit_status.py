"""What a command's exit status means. docs/commands.md has the table."""

CONSENSUS, BAD_INPUT, OTHER_RESULT, PAUSED, INTERRUPTED = 0, 2, 3, 4, 130
