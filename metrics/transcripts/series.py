"""What the index of a pandas Series says of its rows. pandas itself need not be imported."""

from collections.abc import Sequence
from typing import Any

from asrscore.normalizers.errors import InputError


def is_series(values: Any) -> bool:
    return type(values).__name__ == "Series" and hasattr(values, "index")  # That of polars has none.


def has_default_index(series: Any) -> bool:
    """The rows' numbers. `set_index` gives an index a name."""
    return series.index.name is None and series.index.tolist() == list(range(len(series)))


def index_labels(series: Any) -> list[str]:
    """As ids are compared: as text. pandas makes floats of whole numbers once one was missing."""
    labels = series.index.tolist()
    return [str(int(label) if isinstance(label, float) and label.is_integer() else label) for label in labels]


def refuse_shuffled(values: Any, name: str, ids: Sequence[Any] | None = None) -> None:
    """Once a Series was sorted or sampled, its order and its index tell two stories."""
    if not is_series(values) or has_default_index(values):
        return
    labels = index_labels(values)
    orders = [list(map(str, order)) for order in (range(len(labels)), ids or ())]
    if labels not in orders and any(set(labels) == set(order) for order in orders):
        raise InputError(
            f"The index of the {name} has the rows in another order. Put the Series in the order of the rows, "
            "as with .sort_index() or .loc[ids], or give .tolist() to take it as it stands."
        )
