"""check --follow: how fast it can go, and at a steady rate its memory and how soon it reports a violation."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from harness import Bench, BenchError, Word, anonymous_bytes
from page import Table, figure, megabytes, seconds

SHIPPED_HISTORIES = Path(__file__).resolve().parents[1] / "tests" / "cli" / "shipped_histories.py"
RATE = 100_000  # operations a second, each of two lines
UNPACED_OPERATIONS = 400_000
PIECE = 1 << 16  # bytes that are written at once
MOST_BEHIND = 10  # seconds, after which a run is ended
A, B = 900_000_001, 900_000_002  # no generator writes these

Step = tuple[str, object, object]  # an f, its argument and its result, as EDN


def stale_read(write: str, read: str, old: object = A, new: object = B, asked: str = "nil") -> list[Step]:
    return [(write, old, old), (write, new, new), (read, asked, old)]


def duplicate(add: str, remove: str) -> list[Step]:
    return [(add, -A, -A), (remove, "nil", -A), (remove, "nil", -A)]


STALE_KEY = stale_read("write", "read", f"[0 {A}]", f"[0 {B}]", "[0 nil]")
STALE_TRANSACTION = [
    *(("txn", f"[[:w 0 {value}]]", f"[[:w 0 {value}]]") for value in (A, B)),
    ("txn", "[[:r 0 nil]]", f"[[:r 0 {A}]]"),
]
# What one more client does after a valid history, and no order explains.
VIOLATIONS: dict[str, Sequence[Step]] = {
    "mutex": [("acquire", "nil", "nil")],
    "counter": [("add", A, A), ("read", "nil", 0)],
    "kv": stale_read("put", "get", '"A"', '"B"'),
    "set": [("add", A, A), ("contains", f"[{A} nil]", f"[{A} false]")],
    "fifo-queue": duplicate("enqueue", "dequeue"),
    "unordered-queue": duplicate("enqueue", "dequeue"),
    "priority-queue": duplicate("enqueue", "dequeue"),
    "stack": duplicate("push", "pop"),
    "multi-register": STALE_TRANSACTION,
    "list-append": [
        ("txn", "[[:append -1 1]]", "[[:append -1 1]]"),
        ("txn", "[[:r -1 nil]]", "[[:r -1 []]]"),
    ],
    "wr": [("wr", A, A), ("wr", B, A)],
    "wrr": [("wrr", A, f"[{A} {A}]"), ("wrr", B, f"[{A} {A}]")],
    "exchanger": [("exchange", A, "nil"), ("exchange", B, A)],
    "concurrent-queue": duplicate("enqueue", "dequeue"),
    "snapshot-isolation": STALE_TRANSACTION,
    "versioned-register": [("read", "nil", f"[{A} {A}]")],
}


@dataclass(frozen=True)
class Stream:
    model: str = "cas-register"
    clients: int = 5
    crash_rate: float = 0.001
    values: str = "5"  # these two are for cas-register
    per_key: int = 0  # 0 for one key

    def command(self, bench: Bench, operations: int) -> list[str]:
        words: list[Word]
        if self.model == "cas-register":
            shape = (operations // self.per_key, self.per_key) if self.per_key else (1, operations)
            words = [bench.build / "bench_generate", "-v", self.values, "keys", *shape]
            words += [self.clients, self.crash_rate, 0, 1]
        else:
            words = [bench.build / "linsweep", "generate", "--histories", 1, "-m", self.model]
            if self.is_shipped():
                words = [sys.executable, SHIPPED_HISTORIES, self.model]
            words += ["--operations", operations, "--clients", self.clients, "--crash-rate", self.crash_rate]
        return list(map(str, words))

    def is_shipped(self) -> bool:
        return self.model == "versioned-register"

    def violation(self, operations: int) -> bytes:
        """Each crashed release excuses an acquire, so a mutex gets more of those than there are crashes."""
        steps = list(VIOLATIONS.get(self.model, STALE_KEY))
        steps *= 10 + round(2 * self.crash_rate * operations) if self.model == "mutex" else 1
        fields = "" if self.model == "cas-register" or self.is_shipped() else ":history 0, "
        fields += ":key 0, " if self.model == "kv" else ""
        return "".join(
            f"{{{fields}:process -1, :type :{kind}, :f :{f}, :value {value}}}\n"
            for f, argument, result in steps
            for kind, value in (("invoke", argument), ("ok", result))
        ).encode()

    def follow(self, bench: Bench, source: int | IO[bytes]) -> "subprocess.Popen[bytes]":
        command = [str(bench.build / "linsweep"), "check", "--follow", "--json", "--explain", "1"]
        command += ["-m", self.model, "-"]
        return subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


STREAMS = {
    "cas-register, 5 values, 5 clients": Stream(),
    "cas-register, 5 values, 20 clients": Stream(clients=20),
    "cas-register, 5 values, 50 clients": Stream(clients=50),
    "cas-register, distinct values, 5 clients": Stream(values="distinct"),
    "cas-register, distinct values, 50 clients": Stream(values="distinct", clients=50),
    "cas-register, a new key every 100 operations": Stream(per_key=100),
    **{model: Stream(model) for model in VIOLATIONS},
    "versioned-register, no crashes": Stream("versioned-register", crash_rate=0),
}


def most_per_second(bench: Bench, stream: Stream) -> str:
    """By the checker's own processor time, on a history that is all there already."""
    operations = bench.scaled(UNPACED_OPERATIONS // (4 if stream.is_shipped() else 1), 1000)
    with (
        bench.tool(*stream.command(bench, operations)).open("rb") as file,
        stream.follow(bench, file) as child,
    ):
        deadline = time.monotonic() + MOST_BEHIND
        while not (ending := os.wait4(child.pid, os.WNOHANG))[0]:
            if time.monotonic() > deadline:
                child.kill()
                return f"under {operations // MOST_BEHIND:,}"
            time.sleep(0.01)
    if (status := os.waitstatus_to_exitcode(ending[1])) not in (0, 2):
        raise BenchError(f"following a valid history of {stream.model} exited with {status}")
    rate = operations / (ending[2].ru_utime + ending[2].ru_stime)
    return "unknown" if status else figure(float(f"{rate:.2g}"))


@dataclass
class Pace:
    """Lines are due at a steady rate from the first. A checker that is behind holds up the writer."""

    checker: "subprocess.Popen[bytes]"
    began: float = 0
    lines: int = 0
    peak_bytes: int = 0

    def lateness(self) -> float:
        return time.monotonic() - self.began - self.lines / (2 * RATE)

    def is_going(self) -> bool:
        self.peak_bytes = max(self.peak_bytes, anonymous_bytes(self.checker.pid))
        return self.checker.poll() is None and self.lateness() < MOST_BEHIND

    def write(self, piece: bytes) -> None:
        assert self.checker.stdin
        self.began = self.began or time.monotonic()
        self.lines += piece.count(b"\n")
        time.sleep(max(-self.lateness(), 0))
        os.set_blocking(self.checker.stdin.fileno(), False)
        while piece and self.is_going():
            try:
                piece = piece[os.write(self.checker.stdin.fileno(), piece) :]
            except (BlockingIOError, BrokenPipeError):
                time.sleep(0.001)


def at_steady_rate(bench: Bench, stream: Stream) -> tuple[str, str]:
    """Its peak memory, and the time from when the violation's last line was due until it had exited."""
    operations = bench.scaled(round(RATE * bench.follow_seconds), 1000)
    with (
        subprocess.Popen(stream.command(bench, operations), stdout=subprocess.PIPE) as generator,
        stream.follow(bench, subprocess.PIPE) as checker,
    ):
        assert generator.stdout and checker.stdout
        pace = Pace(checker)
        while (piece := generator.stdout.read(PIECE)) and (not pace.lines or pace.is_going()):
            pace.write(piece)
        valid_lines = pace.lines
        pace.write(stream.violation(operations))
        while pace.is_going():
            with suppress(subprocess.TimeoutExpired):
                checker.wait(0.002)
        delay, has_ended = pace.lateness(), checker.poll() is not None
        generator.kill()
        checker.kill()
        result = json.loads(checker.stdout.read()) if has_ended else {}
    if not has_ended or result["verdict"] == "unknown":
        return megabytes(pace.peak_bytes), result.get("verdict", f"over {MOST_BEHIND} s")
    if result["verdict"] != "invalid" or result["invalid"][0]["line"] <= valid_lines:
        raise BenchError(f"the violation at the end of a history of {stream.model} gave {result}")
    return megabytes(pace.peak_bytes), seconds(max(delay, 0))


def follow(bench: Bench) -> Iterator[Table]:
    """check --follow for each model, at its fastest and at 100,000 operations a second"""
    duration = f"{bench.follow_seconds * bench.scale:g} s"
    table = Table("follow", ["History", "Most operations a second", f"Memory in {duration}", "Delay"])
    for name, stream in STREAMS.items():
        if bench.wants(name):
            table.add(name, most_per_second(bench, stream), *at_steady_rate(bench, stream))
            table.devices.add("PoCL for versioned-register" if stream.is_shipped() else "host")
    yield table
