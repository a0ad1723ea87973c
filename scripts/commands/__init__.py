"""A file for each subcommand and each group of flags. Flags become typed options here, and go no further."""
