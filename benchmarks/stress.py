"""Runs every aligner, measure, reader and report at usual and tenfold size, and prints how time and memory grow.

    python benchmarks/stress.py [NAME ...] [--data ../shared/data] [--seconds 60] [--megabytes 4000] [--list]

A NAME may be a pattern, such as "read-*". Without one, all cases run but semdist, which loads a model. Each size runs
in a process of its own, under the caps. The usual size is an hour of speech, so linear growth is a factor of 10.
"""

import argparse
import contextlib
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from stress_cases import CASES, ON_REQUEST
from stress_speech import Speech

# A rehearsal of this many hours loads the modules and the language, which would hide the growth.
REHEARSAL = 0.05


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run_here(name: str, hours: float, arguments: argparse.Namespace) -> Cost:
    resource.setrlimit(resource.RLIMIT_CPU, (arguments.seconds, arguments.seconds + 1))
    resource.setrlimit(resource.RLIMIT_DATA, (arguments.megabytes * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
        CASES[name](Speech(arguments.data, REHEARSAL))()
        work = CASES[name](Speech(arguments.data, hours))
        start = time.process_time()
        work()
        seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def run_apart(name: str, hours: float, arguments: argparse.Namespace) -> Cost | str:
    """The cost, or else what went wrong."""
    command = [sys.executable, Path(__file__).resolve(), name, f"--hours={hours}", f"--data={arguments.data.resolve()}"]
    caps = [f"--seconds={arguments.seconds}", f"--megabytes={arguments.megabytes}"]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([*command, *caps], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode == -signal.SIGXCPU:
        return f"over {arguments.seconds} s"
    if done.returncode:
        return (done.stderr.splitlines() or [f"exit status {done.returncode}"])[-1]
    return Cost(*map(float, done.stdout.split()))


def line(name: str, costs: list[Cost | str]) -> str:
    cells = [cost if isinstance(cost, str) else f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in costs]
    usual, tenfold = costs
    growth = f"{tenfold.seconds / usual.seconds:.0f}" if isinstance(usual, Cost) and isinstance(tenfold, Cost) else ""
    return f"| {' | '.join([name, *cells, growth])} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--seconds", type=int, default=60, help="the cap on each process's CPU time")
    parser.add_argument("--megabytes", type=int, default=4000, help="the cap on each process's memory")
    parser.add_argument("--list", action="store_true", help="name the cases, and run none")
    parser.add_argument("--hours", type=float, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.hours:
        print(*run_here(arguments.names[0], arguments.hours, arguments))
        return 0
    for pattern in arguments.names:
        if not any(fnmatch(name, pattern) for name in CASES):
            parser.error(f"no case matches {pattern!r}; --list names them")
    names = [name for name in CASES if any(fnmatch(name, pattern) for pattern in arguments.names or ["*"])]
    if arguments.list:
        print(*names, sep="\n")
        return 0
    print("| Case | One hour | Ten hours | Growth |\n|---|---|---|---|")
    failed = False
    for name in names:
        if name not in ON_REQUEST or name in arguments.names:
            costs = [run_apart(name, hours, arguments) for hours in (1, 10)]
            failed |= any(isinstance(cost, str) for cost in costs)
            print(line(name, costs), flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
