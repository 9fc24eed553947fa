"""Starts a main file that needs another search path than its own folder, or a package."""

import sys


def start(entry: str, package: str, first: "list[str]", last: "list[str]") -> None:
    """`first` and `last` are the program's folders to search before and after the library."""
    root = sys.path.pop(0)
    sys.path[:0] = [f"{root}/{folder}".rstrip("/") for folder in first]
    sys.path += [f"{root}/{folder}".rstrip("/") for folder in last]
    # Importing anything here could find one of the program's files.
    main = type(sys)("__main__")
    main.__file__ = sys.argv[0] = f"{root}/{entry}"
    if package and sys.__spec__:
        main.__package__ = package
        main.__spec__ = type(sys.__spec__)(f"{package}.__main__", None)
    with open(main.__file__, "rb") as file:
        code = compile(file.read(), main.__file__, "exec")
    sys.modules.update(gridjudge_main=sys.modules["__main__"], __main__=main)
    exec(code, main.__dict__)  # noqa: S102
