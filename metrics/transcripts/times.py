"""What every start and end must be."""

import math

from asrscore.normalizers.errors import InputError


def check_times(start: float | None, end: float | None) -> None:
    """Either may be unknown. The caller adds the place to the error."""
    for name, time in (("start", start), ("end", end)):
        if time is not None and not math.isfinite(time):
            raise InputError(f"its {name} is not a number of seconds.")
    if start is not None and end is not None and end < start:
        raise InputError(f"it ends at {end:.10g}, before its start at {start:.10g}.")
