"""An output validator with the comparisons of CMS and DMOJ. Its first argument names one."""

import re
import sys
from fractions import Fraction
from pathlib import Path

NUMBER = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,4})?")


def rows(text: bytes) -> "list[bytes]":
    return re.split(rb"[\r\n]", text)


def filled(text: bytes) -> "list[bytes]":
    return [row for row in rows(text) if row]


def is_near(expected: bytes, found: bytes, flags: "list[str]") -> bool:
    if expected == found or not (NUMBER.fullmatch(expected) and NUMBER.fullmatch(found)):
        return expected == found
    bounds = {name: Fraction(value) for name, value in zip(flags[::2], flags[1::2])}
    wanted = Fraction(expected.decode())
    relative = bounds.get("float_relative_tolerance", Fraction(0)) * abs(wanted)
    return abs(wanted - Fraction(found.decode())) <= max(
        relative, bounds.get("float_absolute_tolerance", relative)
    )


def form(kind: str, is_dense: bool, text: bytes) -> object:
    """What must be the same in both texts."""
    if kind == "words" and is_dense:
        return [row.split() for row in rows(text) if row.split()]
    if kind == "words":
        return [line.split() for line in text.rstrip().split(b"\n")]
    if kind == "trimmed":
        return [row.rstrip() for row in (filled(text) if is_dense else rows(text))]
    if kind == "sorted-lines":
        return sorted(row.split() for row in filled(text))
    if kind == "sorted-words":
        return sorted(text.split())
    if kind == "characters":
        return sorted(b"".join(text.lower().split()))
    if kind == "counted":
        return [row.strip() for row in filled(text)]
    return text


def share(kind: str, flags: "list[str]", answer: bytes, output: bytes) -> float:
    expected, found = filled(answer), filled(output)
    pairs = list(zip(expected, found))
    if kind == "numbers":
        words = [(one.split(), other.split()) for one, other in pairs]
        are_near = (
            len(one) == len(other) and all(is_near(*pair, flags) for pair in zip(one, other))
            for one, other in words
        )
        return len(expected) == len(found) and all(are_near)
    if kind == "weighted":
        weights = [float(flag) for flag in flags if flag != "all"]
        if "all" in flags and len(expected) != len(found):
            return 0
        return sum(weight for weight, (one, other) in zip(weights, pairs) if one == other) / sum(
            weights
        )
    if kind == "counted" and "partial" in flags and expected and len(found) <= len(expected):
        return sum(one.strip() == other.strip() for one, other in pairs) / len(expected)
    return form(kind, "dense" in flags, answer) == form(kind, "dense" in flags, output)


earned = share(sys.argv[4], sys.argv[5:], Path(sys.argv[2]).read_bytes(), sys.stdin.buffer.read())
if 0 < earned < 1:
    Path(sys.argv[3], "score_multiplier.txt").write_text(f"{earned}\n")
sys.exit(42 if earned else 43)
