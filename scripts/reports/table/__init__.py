"""The `table` command: several systems by several test sets."""
