"""Iterative deepening that remembers only the boards on its way, and so meets each many times."""

from __future__ import annotations

import sys
from collections.abc import Iterator


def slides(board: str) -> Iterator[tuple[str, str]]:
    """Each move, with the board after it."""
    for car in sorted(set(board) - {"o", "x"}):
        first, last = board.index(car), board.rindex(car)
        stride = 1 if board[first + 1] == car else 6
        for sign, step, front, back in ("-", -stride, first, last), ("+", stride, last, first):
            squares, distance = list(board), 0
            while 0 <= front + step < 36 and squares[front + step] == "o":
                if stride == 1 and (front + step) // 6 != first // 6:
                    break
                squares[front + step], squares[back] = car, "o"
                front, back, distance = front + step, back + step, distance + 1
                yield f"{car}{sign}{distance}", "".join(squares)


def search(way: list[str], left: int) -> list[str] | None:
    if way[-1][17] == "A":
        return []
    for move, after in slides(way[-1]) if left else ():
        rest = None if after in way else search([*way, after], left - 1)
        if rest is not None:
            return [move, *rest]
    return None


for line in sys.stdin.read().split():
    tries = (search([line], depth) for depth in range(100))
    moves = next((found for found in tries if found is not None), None)
    print(-1 if moves is None else f"{len(moves)}\n" + " ".join(moves))
