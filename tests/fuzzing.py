"""Damage sample files at random. A parser must answer each with a result or a clear refusal.

The tests try a few dozen seeded cases. `FUZZ_SECONDS=180 pytest -k fuzz` gives each test that much
processor time, on new cases.
"""

import itertools
import os
import random
import re
import time

from vsmeval.errors import PluginError, VsmevalError

SECONDS = float(os.environ.get("FUZZ_SECONDS", "0"))
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#&'(),-./0:;<=>[\\]_{|}\x7f\x80\xff"),
    *(text.encode() for text in "\ufeff\xa0\x85\u2028\u0301\u0130\xb2\u0663\U0001f600"),
    *b"nan -inf 1e999 1e-999 -1 0 2147483648 18446744073709551616 null true [] {} </ ]]> \\ud800".split(),
    b"\r\n",
    b"\n\n",
    b"\xff\xff\xff\x7f",
    b"\xff" * 8,
    b"9" * 5000,
    b"x" * 5000,
    b"[" * 2000,
]


def damaged(sample, rng):
    """`sample` after a few changes, each to a run of bytes, a field or a line."""
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        pattern = rng.choice([rb".", rb".{1,8}", rb"\w+|\W", rb"\S+|\s", rb"[^\n]*\n|[^\n]+"])
        parts = re.findall(pattern, sample, re.DOTALL) or [b""]
        at, other, piece = rng.randrange(len(parts)), rng.choice(parts), rng.choice(PIECES)
        if rng.random() < 0.05:
            del parts[at:]
        else:
            here = parts[at]
            parts[at] = rng.choice(
                [b"", piece, here + piece, other, here + other, here * 2, rng.randbytes(1)]
            )
        sample = b"".join(parts)
    return sample


def fuzz(path, samples, read, rounds=40):
    """Write damaged `samples` to `path`, and call `read(path)`, which asserts what any result must hold."""
    rng, end = random.Random(None if SECONDS else 0), time.process_time() + SECONDS
    for sample in samples:
        path.write_bytes(sample)
        read(path)
    more = itertools.takewhile(lambda _: time.process_time() < end, itertools.count())
    for _ in itertools.chain(range(rounds), more):
        content = damaged(rng.choice(samples), rng)
        path.write_bytes(content)
        try:
            try:
                read(path)
            except VsmevalError as refusal:
                assert not isinstance(refusal, PluginError), "a parser crashed"
                assert 0 < len(str(refusal)) < 1000 and "\n" not in str(refusal), "not one short line"
        except Exception as error:
            error.add_note(f"The file is {path}: {content!r:.3000}")
            raise
