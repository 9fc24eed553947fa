"""Dijkstra's search over single steps, with the boxes as a bitboard."""

import heapq
import sys

WALL, GOALS, PLAYERS, BOXES = "#", ".*+", "@+", "$*"


def solve(squares: str, width: int) -> str:
    """A cheapest solution in LURD."""
    strides = {"l": -1, "u": -width, "r": 1, "d": width}
    floor = {at for at, symbol in enumerate(squares) if symbol != WALL}
    live = [at for at in floor if squares[at] in GOALS]
    goals = sum(1 << at for at in live)
    for at in live:  # grows to every square from which a box can reach a goal
        for stride in strides.values():
            if {at + stride, at + 2 * stride} <= floor and at + stride not in live:
                live.append(at + stride)
    allowed = sum(1 << at for at in live)

    player = next(at for at in floor if squares[at] in PLAYERS)
    queue = [(0, player, sum(1 << at for at in floor if squares[at] in BOXES), "")]
    done = set()
    while True:
        cost, player, boxes, steps = heapq.heappop(queue)
        if boxes == goals:
            return steps
        if (player, boxes) in done:
            continue
        done.add((player, boxes))
        for letter, stride in strides.items():
            to = player + stride
            if not boxes >> to & 1:
                if to in floor and (to, boxes) not in done:
                    heapq.heappush(queue, (cost + 1, to, boxes, steps + letter))
            elif (allowed & ~boxes) >> (to + stride) & 1:
                pushed = boxes ^ 1 << to ^ 1 << (to + stride)
                heapq.heappush(queue, (cost + 2, to, pushed, steps + letter.upper()))


def main() -> None:
    rows = sys.stdin.read().splitlines()
    width = max(map(len, rows))
    steps = solve("".join(row.ljust(width) for row in rows), width)
    print(len(steps), sum(map(str.isupper, steps)))
    print(steps)


main()
