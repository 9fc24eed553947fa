"""Moves tiles in straight lines only, so a travel round a corner counts twice."""

import sys
from collections.abc import Iterator
from itertools import pairwise

STRIDE = 8  # leaves a column of wall between the rows
Position = tuple[int, ...]  # each tile's squares as bits, the goal tile's first


def read_board(words: Iterator[str]) -> tuple[int, dict[str, int], int]:
    """Returns the floor, the tiles by name, and the goal tile's squares at its goal."""
    header = [next(words) for _ in range(11)]
    floor, tiles = 0, {header[6]: 0}
    for y in range(int(header[3])):
        for x, symbol in enumerate(next(words)):
            square = 1 << ((y + 1) * STRIDE + x)
            if symbol != "#":
                floor |= square
            if symbol not in "#.":
                tiles[symbol] = tiles.get(symbol, 0) | square
    target = tiles[header[6]]
    place = (int(header[10]) + 1) * STRIDE + int(header[8])
    return floor, tiles, target // (target & -target) << place


def reach(tile: int, blocked: int) -> list[int]:
    found = []
    for shift in (1, -1, STRIDE, -STRIDE):
        at = tile
        while not (at := at << shift if shift > 0 else at >> -shift) & blocked:
            found.append(at)
    return found


def key(position: Position) -> Position:
    """Forgets the tiles' names, since tiles of one shape are interchangeable."""
    return (position[0], *sorted(position[1:]))


def solve(floor: int, start: Position, goal: int) -> list[Position]:
    """The positions of a shortest solution, or none if there is no solution."""
    seen = {key(start)}
    queue = [(start, -1)]
    for index, (position, _) in enumerate(queue):
        if position[0] == goal:
            line = []
            while index >= 0:
                position, index = queue[index]
                line.append(position)
            return line[::-1]
        blocked = ~floor | sum(position)
        for number, tile in enumerate(position):
            for moved in reach(tile, blocked ^ tile):
                after = (*position[:number], moved, *position[number + 1 :])
                if (known := key(after)) not in seen:
                    seen.add(known)
                    queue.append((after, index))
    return []


def main() -> None:
    words = iter(sys.stdin.read().split())
    for _ in range(int(next(words))):
        floor, tiles, goal = read_board(words)
        line = solve(floor, tuple(tiles.values()), goal)
        print(len(line) - 1)
        for before, after in pairwise(line):
            for name, old, new in zip(tiles, before, after, strict=True):
                if old != new:
                    y, x = divmod((new & -new).bit_length() - 1, STRIDE)
                    print(name, x, y - 1)


main()
