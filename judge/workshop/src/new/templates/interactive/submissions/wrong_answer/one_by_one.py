"""Tries the versions in turn, and so runs out of tries."""

for version in range(1, int(input()) + 1):
    print("?", version, flush=True)
    if input() == "broken":
        print("!", version)
        break
