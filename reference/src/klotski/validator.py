"""Klotski's part of the stand-alone validator."""

from __future__ import annotations

import re
import sys
from collections import deque

from stand_alone import (
    DIRECTIONS,
    METRIC,
    SPACE,
    VARIANT,
    Rejected,
    distances,
    require,
    squares_of,
    validate,
)

NEVER = 1 << 60
HEADER = r"field (\d+) by (\d+) ; move (\w) to (\d+) : (\d+)"


class Klotski:
    """One board, as moves are played on it."""

    def __init__(self, header: re.Match[str], rows: list[str]) -> None:
        require([len(row) for row in rows] == [int(header[1])] * int(header[2]), "wrong size")
        self.squares = squares_of(rows)
        self.places: dict[str, complex] = {}
        self.shapes: dict[str, set[complex]] = {}
        for square, name in self.squares.items():
            if name not in ".#":
                require(name.isalnum(), "an unknown symbol")
                self.shapes.setdefault(name, set()).add(
                    square - self.places.setdefault(name, square)
                )
        require(all(set(distances(0, s)) == s for s in self.shapes.values()), "a tile in pieces")
        self.goal_tile, self.goal = self.tile(header[3]), complex(int(header[4]), int(header[5]))
        self.costs = {"moves": 0, "slides": 0, "steps": 0}
        self.last = ""
        # For each heading in which the last tile may have arrived, the slides so far.
        self.slides: dict[complex, int] = {}

    def tile(self, name: str) -> str:
        name = name if name in self.places else name.swapcase()
        require(name in self.places, "there is no such tile")
        return name

    def fits(self, name: str, place: complex) -> bool:
        return all(self.squares.get(place + part) in (".", name) for part in self.shapes[name])

    def setting_off(self, name: str) -> dict[complex, int]:
        arrived = self.slides if self.last == name else {}
        turn = self.costs["slides"] + 1
        return {step: min(arrived.get(step, NEVER), turn) for step in DIRECTIONS.values()}

    def step(self, name: str, step: complex) -> None:
        to = self.places[name] + step
        require(self.fits(name, to), f"tile {name} is blocked")
        self.arrive(name, to, 1, {step: self.setting_off(name)[step]})

    def travel(self, name: str, to: complex) -> None:
        start = self.places[name]
        reach = distances(start, {place for place in self.squares if self.fits(name, place)})
        require(reach.get(to), f"tile {name} cannot travel there")
        fewest: dict[complex, dict[complex, int]] = {place: {} for place in reach}
        queue = deque([(start, self.setting_off(name))])
        while queue:
            place, costs = queue.popleft()
            for step, slides in costs.items():
                if place + step in reach and slides < fewest[place + step].get(step, NEVER):
                    fewest[place + step][step] = slides
                    queue.append((place + step, {way: slides + (way != step) for way in costs}))
        self.arrive(name, to, reach[to], fewest[to])

    def arrive(self, name: str, to: complex, steps: int, slides: dict[complex, int]) -> None:
        self.squares.update({self.places[name] + part: "." for part in self.shapes[name]})
        self.squares.update({to + part: name for part in self.shapes[name]})
        self.costs["moves"] += self.last != name
        self.costs["steps"] += steps
        self.costs["slides"] = min(slides.values())
        self.places[name], self.last, self.slides = to, name, slides

    def play(self, line: str) -> None:
        path = re.fullmatch(r"([A-Za-z0-9])[ \t\r\f]+([LURDlurd \t\r\f]+)", line)
        place = re.fullmatch(r"([A-Za-z0-9])[ \t\r\f]+(-?[0-9]{1,99})[ \t,:]+(-?[0-9]{1,99})", line)
        if path:
            for letter in "".join(path[2].split()).lower():
                self.step(self.tile(path[1]), DIRECTIONS[letter])
        elif place:
            self.travel(self.tile(place[1]), complex(int(place[2]), int(place[3])))
        else:
            raise Rejected(f"not a move: {line[:40]!r}")


def read_boards(text: str) -> list[Klotski]:
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    count = int(lines.pop(0)) if lines and re.fullmatch("[0-9]+", lines[0]) else None
    boards = []
    while lines:
        header = re.fullmatch(HEADER, lines[0])
        if not header:
            raise Rejected("a header was expected")
        boards.append(Klotski(header, lines[1 : 1 + int(header[2])]))
        del lines[: 1 + int(header[2])]
    require(boards and count in (None, len(boards)), "wrong number of boards")
    return boards


def is_count(word: str) -> bool:
    return bool(re.fullmatch("-1|[0-9]{1,64}", word))


def klotski_counts(puzzle: str, solution: str) -> list[int]:
    words = re.findall(f"[^{SPACE}]+", solution)
    require(len(words) == len(read_boards(puzzle)), "one count for each board was expected")
    require(all(map(is_count, words)), "not a count")
    return [int(word) for word in words]


def klotski_moves(puzzle: str, solution: str) -> list[int]:
    boards, costs = read_boards(puzzle), []
    lines = deque(filter(None, (line.strip(SPACE) for line in solution.split("\n"))))
    for board in boards:
        count = int(lines.popleft()) if lines and is_count(lines[0]) else None
        require(count is not None or len(boards) == 1, "the number of moves was expected")
        while lines and not is_count(lines[0]):
            require(count != -1, "no move may follow -1")
            board.play(lines.popleft())
        require(count == -1 or board.places[board.goal_tile] == board.goal, "not solved")
        require(count in (None, -1, board.costs["moves"]), "the count line is not true")
        costs.append(-1 if count == -1 else board.costs[METRIC])
    require(not lines, "more lists than boards")
    return costs


if __name__ == "__main__":
    has_moves = VARIANT == "klotski-moves"
    sys.exit(validate(read_boards, klotski_moves if has_moves else klotski_counts, has_moves))
