"""CSV and TSV."""

from asrscore.metrics.transcripts.cells import header_names, split_cells
from asrscore.metrics.transcripts.transcript import Row
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.tables import read_table

__all__ = ["header_names", "read_csv", "read_tsv"]


def read_csv(source: Source) -> list[Row]:
    return read_table(source, split_cells(source, ","))


def read_tsv(source: Source) -> list[Row]:
    return read_table(source, split_cells(source, "\t"))
