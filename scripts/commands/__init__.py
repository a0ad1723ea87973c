"""A file for each subcommand, and four of shared flags. They turn flags into typed options for the layers below."""
