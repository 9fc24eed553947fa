"""Rush Hour's part of the stand-alone validator."""

from __future__ import annotations

import re
import sys
from collections import deque

from stand_alone import (
    METRIC,
    SPACE,
    Rejected,
    require,
    squares_of,
    validate,
)

SIDE = 6
MAX_MOVES = 1_000_000
COUNT = "-1|[0-9]{1,64}"


class RushHour:
    """One board, as moves are played on it."""

    def __init__(self, line: str) -> None:
        require(re.fullmatch("[A-Zox.]{36}", line), "a board is 36 squares on one line")
        self.squares = squares_of(re.findall("." * SIDE, line.replace("o", ".")))
        self.cars: dict[str, list[complex]] = {}
        for square, name in self.squares.items():
            if name.isupper():
                self.cars.setdefault(name, []).append(square)
        for car in self.cars.values():
            gaps = {car[index] - car[index - 1] for index in range(1, len(car))}
            require(gaps in ({1}, {1j}), "a car must be a straight line of two squares or more")
        require("A" in self.cars and self.axis("A") == 1, "car A must lie along a row")
        self.costs = {"moves": 0, "steps": 0}

    def axis(self, name: str) -> complex:
        return self.cars[name][1] - self.cars[name][0]

    def play(self, word: str) -> None:
        if not re.fullmatch("[A-Z][+-][0-9]{1,4}", word):
            raise Rejected(f"not a move: {word[:40]!r}")
        name, distance = word[0], int(word[1:])
        require(name in self.cars, f"there is no car {name}")
        require(distance != 0, f"car {name} must not stay put")
        step = self.axis(name) * (1 if distance > 0 else -1)
        self.squares.update(dict.fromkeys(self.cars[name], "."))
        for _ in range(abs(distance)):
            self.cars[name] = [square + step for square in self.cars[name]]
            require(
                all(self.squares.get(at) == "." for at in self.cars[name]), f"{word} is blocked"
            )
        self.squares.update(dict.fromkeys(self.cars[name], name))
        self.costs["moves"] += 1
        self.costs["steps"] += abs(distance)
        require(self.costs["moves"] <= MAX_MOVES, "too many moves")


def read_boards(text: str) -> list[RushHour]:
    boards = [RushHour(line) for line in text.split()]
    require(boards, "no board")
    return boards


def move_lists(puzzle: str, solution: str) -> list[int]:
    boards, costs = read_boards(puzzle), []
    words = deque(re.findall(f"[^{SPACE}]+", solution))
    for board in boards:
        count = int(words.popleft()) if words and re.fullmatch(COUNT, words[0]) else None
        require(count is not None or len(boards) == 1, "the number of moves was expected")
        while words and not re.fullmatch(COUNT, words[0]):
            require(count != -1, "no move may follow -1")
            board.play(words.popleft())
        require(count == -1 or board.cars["A"][-1].real == SIDE - 1, "not solved")
        require(count in (None, -1, board.costs["moves"]), "the count is not true")
        costs.append(-1 if count == -1 else board.costs[METRIC])
    require(not words, "more lists than boards")
    return costs


if __name__ == "__main__":
    sys.exit(validate(read_boards, move_lists))
