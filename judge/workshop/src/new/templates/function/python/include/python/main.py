"""Runs a case against the student's file, and prints the value of the case's last line.

A case is a line with its name, and then Python that uses the student's functions and classes:

    pop gives the last push
    stack = Stack()
    stack.push(3)
    stack.pop()

So a new assignment needs new cases, and no change here. Students can read this file.
"""

import ast
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # By this line the judge knows what to call the student's file.
    import solution  # type: ignore[import-not-found]  # noqa: F401

FILE = Path(__file__).with_name("solution.py")


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".rstrip(": ")


def load(notes: "list[str]") -> "dict[str, Any]":
    """Runs the file a statement at a time, so that a stray input() or test does not stop it."""
    module = sys.modules["solution"] = ModuleType("solution")
    module.__file__, flags = str(FILE), 0
    for statement in ast.parse(FILE.read_bytes()).body:
        try:
            code = compile(ast.Module([statement], []), FILE.name, "exec", flags)
            if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                flags |= code.co_flags
            exec(code, vars(module))  # noqa: S102
        except (Exception, SystemExit) as error:  # noqa: BLE001
            notes.append(f"line {statement.lineno} was skipped ({described(error)})")
    return vars(module)


def result(case: str, names: "dict[str, Any]", notes: "list[str]") -> str:
    *steps, last = ast.parse(case).body
    assert isinstance(last, ast.Expr), "a case ends with an expression"
    try:
        exec(compile(ast.Module(steps, []), "the case", "exec"), names)  # noqa: S102
        return repr(eval(compile(ast.Expression(last.value), "the case", "eval"), names))
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:  # noqa: BLE001
        traceback.print_exc()
        notes.insert(0, described(error))
        return f"raised {type(error).__name__}"


def main() -> None:
    _name, _, case = sys.stdin.read().partition("\n")
    # What the student's code prints goes to standard error, and so is never taken for a result.
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as results:
        os.dup2(2, 1)
        notes: list[str] = []
        found = result(case, dict(load(notes)), notes)
        print(found.replace("\n", "\\n"), *notes, sep="\n", file=results)


main()
