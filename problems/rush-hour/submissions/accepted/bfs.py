"""Breadth-first search over boards as strings."""

import sys
from collections import deque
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


def solve(start: str) -> str:
    came_from = {start: ("", "")}
    queue = deque([start])
    while queue:
        board = queue.popleft()
        if board[17] == "A":
            moves = []
            while board != start:
                move, board = came_from[board]
                moves.append(move)
            return f"{len(moves)}\n" + " ".join(reversed(moves))
        for move, after in slides(board):
            if after not in came_from:
                came_from[after] = (move, board)
                queue.append(after)
    return "-1"


for line in sys.stdin.read().split():
    print(solve(line))
