"""A case is a line with its name, and then what the harness calls the code with."""

import sys

name, _, call = sys.stdin.read().partition("\n")
if not (name.strip() and call.strip()):
    print("expected the case's name on one line, and its call below it", file=sys.stderr)
    sys.exit(43)
sys.exit(42)
