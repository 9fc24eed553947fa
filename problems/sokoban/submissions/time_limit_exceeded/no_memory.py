"""Tries ever longer walks, and never remembers where it has been."""

import sys

WALL, GOALS, PLAYERS, BOXES = "#", ".*+", "@+", "$*"


def solve(squares: str, width: int) -> str:
    """A solution with the fewest moves, in LURD."""
    strides = {"l": -1, "u": -width, "r": 1, "d": width}

    def search(player: int, boxes: set[int], left: int) -> str | None:
        if all(squares[at] in GOALS for at in boxes):
            return ""
        for letter, stride in strides.items() if left else ():
            to, beyond = player + stride, player + 2 * stride
            pushes = to in boxes
            if squares[to] == WALL or (pushes and (squares[beyond] == WALL or beyond in boxes)):
                continue
            rest = search(to, boxes ^ {to, beyond} if pushes else boxes, left - 1)
            if rest is not None:
                return (letter.upper() if pushes else letter) + rest
        return None

    player = next(at for at, symbol in enumerate(squares) if symbol in PLAYERS)
    boxes = {at for at, symbol in enumerate(squares) if symbol in BOXES}
    depth = 0
    while (steps := search(player, boxes, depth)) is None:
        depth += 1
    return steps


def main() -> None:
    rows = sys.stdin.read().splitlines()
    width = max(map(len, rows))
    steps = solve("".join(row.ljust(width) for row in rows), width)
    print(len(steps), sum(map(str.isupper, steps)))
    print(steps)


main()
