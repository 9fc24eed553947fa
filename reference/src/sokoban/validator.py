"""Sokoban's part of the stand-alone validator."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator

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

MAX_STEPS = 100_000_000
MAX_NESTING = 100


class Sokoban:
    """One level, as steps are played on it."""

    def __init__(self, text: str) -> None:
        if VARIANT == "sokoban-cody":
            text = text.translate(str.maketrans("0123457", " #$.@*+"))
        rows = [row.rstrip("\r") for row in text.split("\n") if row.strip()]
        squares = squares_of(rows)
        require(set(squares.values()) <= set(" -_#$.@*+"), "an unknown symbol")
        self.rows, self.moves, self.pushes = len(rows), 0, 0
        self.floor, self.boxes, self.goals, players = (
            {square for square, symbol in squares.items() if symbol in symbols}
            for symbols in (" -_$.@*+", "$*", ".*+", "@+")
        )
        require(len(players) == 1, "there must be one player")
        require(len(self.boxes) == len(self.goals) > 0, "boxes and goals must be as many")
        self.player = players.pop()
        inside = distances(self.player, self.floor)
        require(all(s + d in squares for s in inside for d in DIRECTIONS.values()), "it is open")

    def step(self, step: complex) -> None:
        self.player += step
        self.moves += 1
        require(self.player in self.floor, f"step {self.moves} goes into a wall")
        if self.player in self.boxes:
            to = self.player + step
            require(to in self.floor and to not in self.boxes, f"step {self.moves} is blocked")
            self.boxes.symmetric_difference_update((self.player, to))
            self.pushes += 1


def lurd_steps(text: str) -> Iterator[complex]:
    """Expands the run-length counts, after checking how far they go."""
    text = re.sub(f"[{SPACE}]", "", text).lower()
    require(not re.sub(r"[0-9]*[lurd(]|\)", "", text), "not a step")
    open_groups: list[tuple[int, bytearray]] = [(1, bytearray())]
    held = 0
    for digits, symbol in re.findall(r"([0-9]*)([lurd()])", text):
        require(len(digits.lstrip("0")) <= 9 and (digits == "" or digits.strip("0")), "a bad count")
        count, body = int(digits.lstrip("0") or 1), symbol.encode()
        if symbol == "(":
            require(len(open_groups) <= MAX_NESTING, "groups nest too deep")
            open_groups.append((count, bytearray()))
            continue
        if symbol == ")":
            require(len(open_groups) > 1 and open_groups[-1][1], "a bad group")
            count, body = open_groups.pop()
            held -= len(body)
        held += count * len(body)
        require(held <= MAX_STEPS, "too many steps")
        open_groups[-1][1].extend(body * count)
    require(len(open_groups) == 1, "a group is never closed")
    return (DIRECTIONS[chr(letter)] for letter in open_groups[0][1])


def vector_steps(text: str, rows: int) -> Iterator[complex]:
    text = re.sub(r"\A[A-Za-z][A-Za-z0-9_ \t]*=", "", text).lstrip(SPACE)
    gap = f"{SPACE},;"
    comment = rf"%[^\n]*|(?:\A|(?<=[{gap}\[\]']))\.\.\.[^\n]*|\.\.\.(?=[{gap}\]%]|\Z)[^\n]*"
    is_bracketed = text.startswith("[")
    text = re.sub(comment, " ", text)
    if is_bracketed:
        text, bracket, rest = text[1:].partition("]")
        require(bracket and not rest.lstrip("'").strip(gap), "the vector must end with `]`")
    offsets = {-rows: "l", -1: "u", rows: "r", 1: "d"}
    for word in re.findall(f"[^{gap}]+", text):
        word = word.replace("\N{MINUS SIGN}", "-", 1)
        require(
            re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", word), "no number"
        )
        require(float(word) in offsets, f"{word[:20]} is not a step")
        yield DIRECTIONS[offsets[int(float(word))]]


def sokoban(puzzle: str, solution: str) -> list[int]:
    level, solution = Sokoban(puzzle), solution.lstrip(SPACE)
    claim = re.match(
        rf"([0-9]{{1,99}})(?:[{SPACE}]*/[{SPACE}]*|[{SPACE}]+)([0-9]{{1,99}})(?![^{SPACE}])",
        solution,
    )
    if VARIANT == "sokoban-cody":
        claim, steps = None, vector_steps(solution, level.rows)
    elif claim:
        steps = lurd_steps(solution[claim.end() :])
    else:
        raise Rejected("the two numbers MOVES PUSHES must come first")
    for step in steps:
        level.step(step)
    require(level.boxes == level.goals, "not solved")
    counts = (level.moves, level.pushes)
    require(not claim or tuple(map(int, claim.groups())) == counts, f"the replay has {counts}")
    return [{"moves": level.moves, "pushes": level.pushes}.get(METRIC, sum(counts))]


if __name__ == "__main__":
    sys.exit(validate(Sokoban, sokoban))
