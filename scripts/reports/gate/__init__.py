"""The checks that decide the exit status. Each gives its failures as sentences."""
