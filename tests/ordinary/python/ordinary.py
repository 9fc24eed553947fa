"""The usual ways of a Python program. The argument names one of the functions."""

import io
import os
import sys
from collections.abc import Iterable
from typing import TextIO


def total(words: "Iterable[str] | Iterable[bytes]") -> None:
    print(sum(int(word) for word in words))


def many_lines(file: TextIO) -> None:
    for number in range(200_000):
        print(number, file=file)


def descend(depth: int) -> int:
    return descend(depth - 1) + depth if depth else 0


def prompts() -> None:
    total(input() for _ in range(int(input("count: "))))


def buffer() -> None:
    total(sys.stdin.buffer.read().split())


def descriptors() -> None:
    with open(0) as source, open(1, "w") as sink:
        sink.write(source.read())


def devices() -> None:
    with open("/dev/stdin") as source, open("/dev/stdout", "w") as sink:
        sink.write(source.read())


def one_read() -> None:
    os.write(1, io.BytesIO(os.read(0, os.fstat(0).st_size)).read() * 8)


def mapped() -> None:
    import mmap

    total(mmap.mmap(0, 0, access=mmap.ACCESS_READ).read().split())


def file_input() -> None:
    import fileinput

    with fileinput.input("-") as lines:
        total(lines)


def unicode() -> None:
    print("żółw 🐢", sys.stdout.encoding)


def exits() -> None:
    import atexit

    atexit.register(print, "farewell")
    many_lines(sys.stdout)
    exit()  # noqa: PLR1722


def quick_exit() -> None:
    print("noise\n" * 200_000, file=sys.stderr)
    print("gone", flush=True)
    os._exit(0)


def recursion() -> None:
    import resource

    most = resource.getrlimit(resource.RLIMIT_STACK)[1]
    resource.setrlimit(resource.RLIMIT_STACK, (most, most))
    sys.setrecursionlimit(10**6)
    print(descend(20_000))


def thread_recursion() -> None:
    import functools
    import threading

    @functools.cache
    def cached(depth: int) -> int:
        return cached(depth - 1) + 1 if depth else 0

    sys.setrecursionlimit(10**6)
    threading.Thread(target=lambda: print(cached(400), descend(10_000))).start()


def thread_stack() -> None:
    import threading

    sys.setrecursionlimit(10**6)
    threading.stack_size(1 << 29)
    threading.Thread(target=lambda: print(descend(200_000))).start()


def executor() -> None:
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor() as pool:
        print(*pool.map(descend, range(100)))


def thread_pool() -> None:
    from multiprocessing.pool import ThreadPool

    with ThreadPool(4) as pool:
        print(pool.map(descend, range(100)))


def coroutines() -> None:
    import asyncio

    async def both() -> None:
        print(await asyncio.gather(asyncio.sleep(0.001, 1), asyncio.to_thread(descend, 9)))

    asyncio.run(both())


def scratch() -> None:
    import pathlib
    import shutil
    import tempfile

    with tempfile.TemporaryFile("w+") as file:
        many_lines(file)
        file.seek(0)
        total(file)
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path("own.txt").write_text("1 2")
        pathlib.Path("own.txt").touch()
        total(pathlib.Path(shutil.copy2("own.txt", folder)).read_text().split())


def database() -> None:
    import sqlite3

    with sqlite3.connect("own.db") as connection:
        connection.execute("create table numbers as select 42")
        print(connection.execute("select * from numbers").fetchall())


def alarm() -> None:
    import signal
    import time

    signal.signal(signal.SIGALRM, lambda *_: sys.exit(0))
    print("waiting")
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    time.sleep(100)


def itself() -> None:
    import inspect
    import pickle

    main = sys.modules["__main__"]
    print(__name__, main.descend is descend, pickle.loads(pickle.dumps(descend))(3))
    print(os.path.basename(__file__), os.path.basename(sys.argv[0]), inspect.getsource(descend))
    print(os.path.samefile(sys.path[0], os.path.dirname(os.path.abspath(__file__))))


def library() -> None:
    import ctypes
    import datetime
    import decimal
    import fractions
    import hashlib
    import random
    import statistics
    import uuid
    import zlib

    print(decimal.Decimal(2).sqrt(), statistics.mean([fractions.Fraction(1, 3)] * 2))
    print(hashlib.sha256(b"a").hexdigest(), zlib.crc32(b"a"), ctypes.c_int8(200).value)
    print(random.Random(1).random(), uuid.uuid4().version, datetime.datetime.now().year > 2000)
    print(bool(os.cpu_count()), os.path.exists("input.txt"))


if __name__ == "__main__":
    globals()[sys.argv[1]]()
