"""Parquet files, such as those that datasets saves."""

from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.source import ROW_BYTES, Source
from asrscore.metrics.readers.tables.layout import Table
from asrscore.metrics.readers.tables.rows import rows_from_cells


def read_parquet(source: Source) -> list[Row]:
    import pyarrow

    try:
        table = _table(source)
        columns = table.to_pydict()
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise source.error(f"it is not a readable Parquet file ({error!s:.200}).") from None
    places = [f"row {number}" for number in range(1, table.num_rows + 1)]
    return rows_from_cells(source, table.column_names, Table(places, columns))


def _table(source: Source) -> Any:
    """The file as an Arrow table without its audio. Its size is checked before each step that unpacks more of it."""
    import pyarrow
    from pyarrow import compute, parquet

    metadata = parquet.read_metadata(pyarrow.BufferReader(source.data))
    leaves = [metadata.schema.column(index) for index in range(metadata.num_columns)]
    # Audio is left in the file, as bytes or as samples.
    wanted = [
        leaf.path
        for leaf in leaves
        if (leaf.physical_type, leaf.logical_type.type) != ("BYTE_ARRAY", "NONE") and ".array." not in leaf.path
    ]
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    source.check_size(metadata.num_rows * ROW_BYTES)
    source.check_size(sum(max(c.total_uncompressed_size, c.num_values) for c in chunks if c.path_in_schema in wanted))
    # One text may stand for a million rows, so texts are measured while they are still a dictionary.
    file = parquet.ParquetFile(pyarrow.BufferReader(source.data), read_dictionary=wanted)
    table = file.read(columns=wanted, use_threads=False)
    table.validate(full=True)
    source.check_size(
        sum(
            compute.sum(compute.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
            for column in table.columns
            for chunk in column.chunks
            if pyarrow.types.is_dictionary(chunk.type)
        )
    )
    return table
