"""Never flushes, so it waits for the reply to a guess that the judge has not seen."""

import sys

low, high = 1, int(sys.stdin.readline())
reply = ""
while reply != "correct":
    guess = (low + high) // 2
    print(guess)
    reply = sys.stdin.readline().strip()
    low, high = (guess + 1, high) if reply == "higher" else (low, guess - 1)
