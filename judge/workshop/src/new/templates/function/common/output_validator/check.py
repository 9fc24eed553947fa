"""Compares what was returned with the answer. Usage: check.py INPUT ANSWER FEEDBACK_FOLDER

The input's first line names the case. The output's first line is the result, and any others are
the harness's notes. Exit status 42 accepts and 43 rejects.
"""

import math
import sys
from pathlib import Path

SHOWN = 200
TOLERANCE = 1e-9


def is_close(expected: str, found: str) -> bool:
    """Whole numbers must be exact, and fractions may differ by rounding."""
    try:
        return "." in expected and math.isclose(
            float(expected), float(found), rel_tol=TOLERANCE, abs_tol=TOLERANCE
        )
    except ValueError:
        return False


def shown(text: str) -> str:
    return text if len(text) <= SHOWN else text[:SHOWN] + "..."


def main() -> int:
    name, expected = (Path(file).read_text("utf-8").split("\n")[0] for file in sys.argv[1:3])
    found, *notes = sys.stdin.buffer.read().decode(errors="replace").rstrip("\n").split("\n")
    if found == expected or is_close(expected, found):
        return 42
    got = f"got {shown(found)}" if found else "but the program ended before anything was returned"
    message = "; ".join([f"{name}: expected {shown(expected)}, {got}", *map(shown, notes[:3])])
    for file in ["teammessage.txt", "judgemessage.txt"]:
        Path(sys.argv[3], file).write_text(message + "\n", "utf-8")
    return 43


sys.exit(main())
