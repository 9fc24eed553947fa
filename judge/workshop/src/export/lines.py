"""An output validator: the same lines, but for white space at the ends of lines and of the file."""

import sys
from pathlib import Path


def lines(text: bytes) -> "list[bytes]":
    return [line.rstrip() for line in text.rstrip().split(b"\n")]


sys.exit(42 if lines(sys.stdin.buffer.read()) == lines(Path(sys.argv[2]).read_bytes()) else 43)
