"""Times as subtitles and transcripts write them."""

import re

TIME = r"\d{1,4}(?::\d{1,2}){1,2}(?:[.,:]\d{1,6})?"


def seconds_of(time: str) -> float:
    """
    >>> seconds_of("01:02:03,5"), seconds_of("02:03.250"), seconds_of("00:00:01:500"), seconds_of("2.5")
    (3723.5, 123.25, 1.5, 2.5)
    """
    parts = re.split("[:.,]", time)
    fraction = parts.pop() if len(parts) == 4 or not time.replace(":", "").isdigit() else "0"
    seconds = 0
    for part in parts:
        seconds = 60 * seconds + int(part)
    return float(f"{seconds}.{fraction}")
