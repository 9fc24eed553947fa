"""A stand-alone validator for Klotski and Sokoban, written by `gridjudge export`.

With INPUT ANSWER FEEDBACK_FOLDER it replays the solution on standard input, and ranks it against
the replayed answer. Without them it validates the input on standard input.
"""

from __future__ import annotations

import re
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path

# POINTS is "none" where only the optimum passes. PROVED says that the answers are optimal.
CONTEST, METRIC, POINTS, PROVED = "sokoban", "moves+pushes", "score", True

MAX_STEPS = 100_000_000
MAX_NESTING = 100
NEVER = 1 << 60
SPACE = " \t\n\r\f"
# A square is x + yi.
DIRECTIONS = {"l": -1 + 0j, "u": -1j, "r": 1 + 0j, "d": 1j}
HEADER = r"field (\d+) by (\d+) ; move (\w) to (\d+) : (\d+)"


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


class Sokoban:
    """One level, as steps are played on it."""

    def __init__(self, text: str) -> None:
        if CONTEST == "sokoban-cody":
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
    if CONTEST == "sokoban-cody":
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


def rank(given: list[int], best: list[int]) -> float:
    """The share of the points. A cost of -1 says that there is no solution."""
    is_replayed = CONTEST != "klotski"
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


def validate_output(puzzle: str, answer: str, output: str, feedback: Path) -> int:
    replay = {"klotski": klotski_counts, "klotski-moves": klotski_moves}.get(CONTEST, sokoban)
    best = replay(puzzle, answer)
    try:
        share = rank(replay(puzzle, output), best)
    except Rejected as cause:
        (feedback / "judgemessage.txt").write_text(f"{cause}\n", encoding="utf-8")
        return 43
    if POINTS == "score":
        (feedback / "score.txt").write_text(f"{100 * share:.2f}\n")
    elif POINTS == "multiplier":
        (feedback / "score_multiplier.txt").write_text(f"{share}\n")
    return 42


def main() -> int:
    text = sys.stdin.buffer.read().decode(errors="replace")
    if len(sys.argv) >= 4:
        puzzle, answer = (Path(path).read_text(encoding="utf-8") for path in sys.argv[1:3])
        return validate_output(puzzle, answer, text, Path(sys.argv[3]))
    try:
        (read_boards if CONTEST.startswith("klotski") else Sokoban)(text)
    except Rejected as cause:
        print(cause, file=sys.stderr)
        return 43
    return 42


if __name__ == "__main__":
    sys.exit(main())
