"""Reads transcript files as rows, one format a file."""
