"""Talks with a submission, which never sees INPUT. Usage: interact.py INPUT ANSWER FEEDBACK_FOLDER

Exit status 42 accepts and 43 rejects. Any other is a judge error, so no submission may crash it.
"""

import contextlib
import os
import re
import sys
from pathlib import Path
from typing import NoReturn

MAX_TRIES = 20


def fail(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


def tell(line: str) -> None:
    with contextlib.suppress(BrokenPipeError):  # the submission may have ended
        os.write(sys.stdout.fileno(), f"{line}\n".encode())


n, first_broken = map(int, Path(sys.argv[1]).read_text().split())
tell(str(n))
for _ in range(MAX_TRIES + 1):
    match = re.fullmatch(rb"\s*([?!])\s+([0-9]+)\s*", sys.stdin.buffer.readline(100))
    if not match or not 1 <= (version := int(match[2])) <= n:
        fail(f"expected `? v` or `! v`, with v from 1 to {n}")
    if match[1] == b"!":
        if version != first_broken:
            fail(f"the first broken version is {first_broken}, and not {version}")
        if sys.stdin.buffer.read(100).strip():
            fail("more was printed after the answer")
        sys.exit(42)
    tell("broken" if version >= first_broken else "works")
fail(f"more than {MAX_TRIES} versions were tried")
