"""The most clients that each checker copes with."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness import VERDICT_STATUSES, Bench, BenchError, Word, require, run_once
from page import Table
from workloads import Workload

BUDGET_SECONDS = 60
CLIENTS = (5, 10, 15, 20, 25, 30, 40, 50, 64, 80, 100, 128, 160, 200, 256)


def linsweep_verdict(bench: Bench, table: Table, device: str, path: Path, budget: float) -> str:
    command: list[Word] = [bench.build / "linsweep", "check", "--json", "--stats"]
    command += ["--device", device, "--timeout", budget, path]
    run = require(run_once(command, bench.work / "results.out"), command, VERDICT_STATUSES)
    table.devices.add(json.loads(run.errors.splitlines()[-1])["device"])
    return str(json.loads(run.output.read_text())["verdict"])


def porcupine_verdict(bench: Bench, path: Path, budget: float) -> str:
    command: list[Word] = [bench.build / "porcupine", "-list", "-timeout", budget, path]
    run = run_once(command, bench.work / "porcupine.out")
    if run.status < 0 or "out of memory" in run.errors:
        return "unknown"
    return str(json.loads(require(run, command).output.read_text())["objects"][0]["verdict"])


def most_clients(bench: Bench, verdict_of: Callable[[Path, float], str], expected: str) -> int:
    """Climbs the ladder of client counts until a history is left undecided."""
    most = 0
    for count in CLIENTS:
        workload = Workload("keys", 1, 1000, count, 0, int(expected == "invalid"), plot="stale")
        verdict = verdict_of(workload.write(replace(bench, scale=1)), BUDGET_SECONDS * min(1, bench.scale))
        if verdict == "unknown":
            break
        if verdict != expected:
            raise BenchError(f"a history of {count} clients is {expected}, but was found {verdict}")
        most = count
    return most


def clients(bench: Bench) -> Iterator[Table]:
    """the most clients on one register, over 1,000 operations, that the CPU and Porcupine decide in 60 s"""
    table = Table("clients", [f"Most clients decided in {BUDGET_SECONDS} s", "Valid history", "Stale read"])
    checkers: dict[str, Callable[[Path, float], str]] = {
        "Porcupine": partial(porcupine_verdict, bench),
        "linsweep, --device cpu": partial(linsweep_verdict, bench, table, "cpu"),
    }
    for row, verdict_of in checkers.items():
        if bench.wants(row):
            table.add(row, *(most_clients(bench, verdict_of, expected) for expected in ("valid", "invalid")))
    yield table
