"""Calls the kernel on random and malformed input, and checks it against a plain table. fuzz_kernel.sh runs it."""

import random
import sys
from array import array
from contextlib import suppress

import _kernel

ALPHABETS = ["ab ", "ab  \t\x85\xa0\0é", "a 語\u3000\ud800", "a 😀\u2028", "abcdefgh   "]
SPLITTERS = [str.split, lambda text: " ".join(text.split()), lambda text: "".join(text.split()), str]


def least_cost(a, b, gap, substitution):
    line = [gap * j for j in range(len(b) + 1)]
    for unit in a:
        above, line = line, [line[0] + gap]
        for j, other in enumerate(b):
            line.append(min(above[j] + substitution * (unit != other), above[j + 1] + gap, line[j] + gap))
    return line[-1]


def check_texts(draw):
    alphabet, units = draw.choice(ALPHABETS), draw.randrange(4)
    a, b = ("".join(draw.choices(alphabet, k=draw.randrange(25))) for _ in range(2))
    if draw.random() < 0.5:
        b = a[: draw.randrange(25)] + b[:3] + a[draw.randrange(25) :]
    reference, prediction = map(SPLITTERS[units], (a, b))
    out = array("q", [0] * 8)
    assert _kernel.tally([b, a], [b, b], units, 10**6, out) == []
    hits, substitutions, deletions, insertions = out[4:]
    assert (hits + substitutions + deletions, hits + substitutions + insertions) == (len(reference), len(prediction))
    assert 101 * substitutions + 100 * (deletions + insertions) == least_cost(reference, prediction, 100, 101)
    (path,) = _kernel.paths([a], [b], units, 10**6, 3, 4, bytes(draw.sample(range(4), 4)))
    assert sum((0, 4, 3, 3)[kind] for kind in path) == least_cost(reference, prediction, 3, 4)
    assert list(map(len, _kernel.word_numbers(a, b))) == [4 * len(a.split()), 4 * len(b.split())]


def call_with_anything(draw):
    def rows():
        return draw.choices(["", "a b", b"", b"abcde", array("I", [1, 2]), None, 3], k=draw.randrange(3))

    def numbers(code, low, high):
        return array(code, [draw.randint(low, high) for _ in range(draw.randrange(13))])

    units, cells, cost = draw.randint(-1, 5), draw.choice([-1, 0, 3, sys.maxsize]), draw.choice([-5, 0, 2**31 - 1])
    for function, *arguments in (
        (_kernel.tally, rows(), rows(), units, cells, bytearray(draw.choice([0, 31, 32, 64, 70]))),
        (_kernel.paths, rows(), rows(), units, cells, cost, 4, draw.choice([b"", b"\0\1\2\3", b"\0\0\2\3"])),
        (_kernel.word_numbers, *rows()),
        (_kernel.pair_in_time, numbers("d", 0, 3), numbers("d", 0, 3), numbers("q", 0, 3), numbers("q", -1, -1)),
    ):
        with suppress(TypeError, ValueError):
            function(*arguments)


if __name__ == "__main__":
    draw = random.Random(0)
    for _ in range(int(sys.argv[1])):
        check_texts(draw)
        call_with_anything(draw)
    print(f"{int(sys.argv[1]):,} rounds without a fault")
