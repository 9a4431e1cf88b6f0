"""The Go binding beside Porcupine: one program, with the same models in Go, built against each."""

from collections.abc import Iterator
from pathlib import Path

from harness import PEER_MODELS, Bench, BenchError
from page import Table, ratio, seconds
from workloads import HARD

EASY_HISTORIES, EASY_OPERATIONS = 100, 1000
EASY_WORK = ("--clients", 3, "--bug-rate", 0.2)
# The peer's list-append has too few keys for histories of this length.
EASY_MODELS = [model for model in PEER_MODELS if model != "list-append"]
EASY_CAP_SECONDS, HARD_CAP_SECONDS = 0.5, 10


def compare(bench: Bench, table: Table, row: str, model: str, path: Path, cap: float) -> None:
    arguments = ("-model", model, path)
    peer = bench.porcupine(*arguments, cap=cap)
    ours = bench.porcupine(*arguments, cap=cap, name="porcupine_on_linsweep")
    for theirs, own in zip(peer.objects, ours.objects, strict=True):
        if {theirs["verdict"], own["verdict"]} == {"valid", "invalid"}:
            raise BenchError(f"Porcupine and the Go binding disagree on {theirs}")
    times = (seconds(peer.seconds), peer.undecided, seconds(ours.seconds), ours.undecided)
    table.add(row, len(peer.objects), *times, ratio(peer.seconds / ours.seconds))
    table.devices.add("host")


def go(bench: Bench) -> Iterator[Table]:
    """models written in Go: easy histories of 1,000 operations, and the hard classes"""
    table = Table("go", ["Input", "Objects", "Porcupine", "Undecided", "The binding", "Undecided", "Ratio"])
    path = bench.work / "workload.edn"
    for model in filter(bench.wants, EASY_MODELS):
        sizes = ("--histories", bench.scaled(EASY_HISTORIES), "--operations", EASY_OPERATIONS)
        bench.linsweep("generate", "-o", path, "-m", model, *sizes, *EASY_WORK)
        compare(bench, table, f"easy {model}", model, path, EASY_CAP_SECONDS)
    for name in filter(bench.wants, HARD):
        cap = HARD_CAP_SECONDS * min(1, bench.scale)
        compare(bench, table, name, "cas-register", HARD[name].write(bench), cap)
    yield table
