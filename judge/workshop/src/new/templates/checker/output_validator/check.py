"""Judges the output on standard input. Usage: check.py INPUT ANSWER FEEDBACK_FOLDER

Exit status 42 accepts and 43 rejects. Any other is a judge error, so no output may crash it.
"""

import re
import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


n = int(Path(sys.argv[1]).read_text())
words = sys.stdin.buffer.read().split()
if len(words) != 2 or not all(re.fullmatch(b"[1-9][0-9]{0,17}", word) for word in words):
    reject("expected two positive integers")
if (total := sum(map(int, words))) != n:
    reject(f"the sum is {total}, and not {n}")
sys.exit(42)
