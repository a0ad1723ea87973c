"""Times `asrscore compare` on 3 and on 30 systems, from the files to the printed result.

    python benchmarks/comparison.py [--data ../shared/data]

Each system takes every row of test-clean from one of three real systems, at random.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds(files: list[Path], flags: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "asrscore", "compare", *files, *flags], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    folder = parser.parse_args().data / "librispeech-test-clean"
    names = "baseline", "deepbias100", "nnlm"
    real = [sorted((folder / f"pairs-rnnt-{name}.jsonl").read_bytes().splitlines()) for name in names]
    choose = random.Random(0).choice
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"system{number}.jsonl") for number in range(30)]
        for file in files:
            file.write_bytes(b"\n".join(map(choose, zip(*real, strict=True))))
        for case, flags in {"by utterance": [], "by speaker": ["--id-pattern", "^[^-]+"]}.items():
            few, many = seconds(files[:3], flags), seconds(files, flags)
            print(f"{case:14} 3 systems {few:5.1f} s   30 systems {many:5.1f} s   ratio {many / few:.1f}")


if __name__ == "__main__":
    main()
