"""Moves each car that blocks A up or down, and gives up if that car is blocked in turn."""

import sys


def solve(board: str) -> str:
    front, moves = board.rindex("A"), []
    for car in board[front + 1 : 18].replace("o", ""):
        top, bottom = board.index(car), board.rindex(car)
        up, down = bottom // 6 - 1, 3 - top // 6
        above, below = board[top % 6 : top : 6], board[bottom + 6 :: 6]
        if car != "x" and above.endswith("o" * up):
            moves.append(f"{car}-{up}")
        elif car != "x" and below.startswith("o" * down):
            moves.append(f"{car}+{down}")
        else:
            return "-1"
    if front < 17:
        moves.append(f"A+{17 - front}")
    return f"{len(moves)}\n" + " ".join(moves)


for line in sys.stdin.read().split():
    print(solve(line))
