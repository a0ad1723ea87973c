"""Reads tables: CSV, TSV, xlsx, Parquet, and the rows that other formats hand over as named cells."""
