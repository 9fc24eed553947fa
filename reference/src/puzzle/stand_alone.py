"""A stand-alone validator for a puzzle, written by `gridjudge export`.

With INPUT ANSWER FEEDBACK_FOLDER it replays the solution on standard input, and ranks it against
the replayed answer. Without them it validates the input on standard input.
"""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable
from pathlib import Path

# POINTS is "none" where only the optimum passes. PROVED says that the answers are optimal.
VARIANT, METRIC, POINTS, PROVED = "", "moves", "score", True

SPACE = " \t\n\r\f"
# A square is x + yi.
DIRECTIONS = {"l": -1 + 0j, "u": -1j, "r": 1 + 0j, "d": 1j}


class Rejected(Exception):
    """A text breaks the rules."""


def require(condition: object, cause: str) -> None:
    if not condition:
        raise Rejected(cause)


def squares_of(rows: list[str]) -> dict[complex, str]:
    return {complex(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}


def distances(start: complex, allowed: set[complex]) -> dict[complex, int]:
    found, queue = {start: 0}, deque([start])
    while queue:
        place = queue.popleft()
        for step in DIRECTIONS.values():
            if place + step in allowed and place + step not in found:
                found[place + step] = found[place] + 1
                queue.append(place + step)
    return found


def rank(given: list[int], best: list[int], is_replayed: bool) -> float:
    """The share of the points. A cost of -1 says that there is no solution."""
    beats = [
        is_replayed and cost >= 0 and not 0 <= least <= cost for cost, least in zip(given, best)
    ]
    if PROVED and any(beats):
        sys.exit("the expected answer is wrong: a legal solution beats it")
    spent = needed = 0
    for cost, least, is_record in zip(given, best, beats):
        is_scored = is_replayed and cost >= 0 and POINTS != "none"
        require(cost == least or is_record or is_scored, f"expected {least}, found {cost}")
        spent += max(cost, 0)
        needed += max(cost if is_record else least, 0)
    return 1 if needed >= spent else min(int(10000 * needed / spent + 0.5), 9999) / 10000


def validate(
    read: Callable[[str], object], replay: Callable[[str, str], list[int]], is_replayed: bool = True
) -> int:
    """`read` checks an input. `replay` gives the cost of a solution on each of its boards."""
    text = sys.stdin.buffer.read().decode(errors="replace")
    if len(sys.argv) < 4:
        try:
            read(text)
        except Rejected as cause:
            print(cause, file=sys.stderr)
            return 43
        return 42
    puzzle, answer = (Path(path).read_text(encoding="utf-8") for path in sys.argv[1:3])
    best, feedback = replay(puzzle, answer), Path(sys.argv[3])
    try:
        share = rank(replay(puzzle, text), best, is_replayed)
    except Rejected as cause:
        (feedback / "judgemessage.txt").write_text(f"{cause}\n", encoding="utf-8")
        return 43
    if POINTS == "score":
        (feedback / "score.txt").write_text(f"{100 * share:.2f}\n")
    elif POINTS == "multiplier":
        (feedback / "score_multiplier.txt").write_text(f"{share}\n")
    return 42
