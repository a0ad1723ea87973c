"""Local repositories laid out as the Hub's are: Parquet shards, with configs in the card."""

import json

import pyarrow as pa
import pyarrow.parquet as pq


def audio_table(rows):
    """A column "audio" of {"bytes", "path"} is marked as datasets marks it, which needs no torchcodec this way."""
    table = pa.Table.from_pylist(rows)
    if "audio" not in table.column_names:
        return table
    described = {"info": {"features": {"audio": {"_type": "Audio"}}}}
    table = table.cast(
        table.schema.set(
            table.column_names.index("audio"),
            pa.field("audio", pa.struct({"bytes": pa.binary(), "path": pa.string()})),
        )
    )
    return table.replace_schema_metadata({"huggingface": json.dumps(described)})


def write_repository(folder, configs):
    """`configs` is {config: {split: rows}}. A split of several rows gets two shards."""
    card = []
    for config, splits in configs.items():
        (folder / config).mkdir(parents=True)
        for split, rows in splits.items():
            table, half = audio_table(rows), (len(rows) + 1) // 2
            for number, shard in enumerate(filter(len, (table[:half], table[half:]))):
                pq.write_table(shard, folder / config / f"{split}-{number:05}-of-00002.parquet")
        files = [{"split": split, "path": f"{config}/{split}-*"} for split in splits]
        card.append({"config_name": config, "data_files": files})
    (folder / "README.md").write_text(f"---\nconfigs: {json.dumps(card)}\n---\n")
    return folder
