"""The measures beyond the four counts. Each reads the table of scored rows."""
