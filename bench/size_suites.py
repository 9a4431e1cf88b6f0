"""Suites of linsweep alone: how time and memory grow, and the sizes that each model reaches."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness import Bench, BenchError, Ours, Word
from page import Table, figure, megabytes, ratio, seconds
from workloads import BULK, LONG, Workload

SEEDS_TRIED = 20  # for a falsified result that overlap does not excuse

CONTAINERS = ("fifo-queue", "stack", "priority-queue")
SUBSTEP = ("wr", "wrr", "exchanger", "concurrent-queue", "snapshot-isolation")
SIZES = [  # model, condition, operations, clients
    *((model, None, size, 32) for model in CONTAINERS for size in (100_000, 1_000_000)),
    *((model, None, 10_000, 5) for model in (*SUBSTEP, "multi-register", "counter", "set")),
    ("register", "quiescent", 10_000, 5),
    ("register", "sequential", 10_000, 5),
    ("multi-register", "serializable", 10_000, 5),
]


def synthetic_pack(bench: Bench, workload: Workload) -> Path:
    """The workload's shape from `linsweep generate`, which writes a pack with no text in between."""
    path, w = bench.work / "synthetic.lsw", workload.scaled(bench)
    size = ("--model", w.model, "--histories", w.count, "--operations", w.operations, "--clients", w.clients)
    bench.linsweep("generate", "-o", path, *size, "--crash-rate", w.crash_rate, "--bug-rate", w.bug_rate)
    return path


def scaling(bench: Bench) -> Iterator[Table]:
    """time and memory with ten times the histories, and with one history ten times as long"""
    table = Table("scaling", ["Input", "A tenth", "All", "Ratio", "Memory, a tenth", "Memory, all", "Ratio"])

    def add(row: str, tenth: Ours, whole: Ours) -> None:
        times = (seconds(tenth.seconds), seconds(whole.seconds), ratio(whole.seconds / tenth.seconds))
        growth = ratio(whole.peak_bytes / tenth.peak_bytes) if tenth.peak_bytes else "-"
        table.add(row, *times, megabytes(tenth.peak_bytes), megabytes(whole.peak_bytes), growth)
        table.devices.add(whole.stats["device"])

    for name in ("quiet", "faulty"):
        if bench.wants(name):
            packs = (synthetic_pack(bench, replace(BULK[name], count=count)) for count in (10**5, 10**6))
            add(f"{bench.scaled(10**6):,} {name} histories, pack", *map(bench.check, packs))
    if bench.wants("EDN"):
        texts = (replace(BULK["quiet"], count=count).write(bench) for count in (10**4, 10**5))
        add(f"{bench.scaled(10**5):,} quiet histories, EDN", *map(bench.check, texts))
    if bench.wants("long"):
        texts = (replace(LONG, operations=LONG.operations // part).write(bench) for part in (10, 1))
        add(f"long: {LONG.scaled(bench).operations:,} operations", *map(bench.check, texts))
    yield table


def append_disagreement(path: Path) -> None:
    """Two readers see two new writes in opposite orders, though each process alone makes sense."""
    writes = [(0, "write", 98), (1, "write", 99)]
    reads = [(2, "read", 98), (2, "read", 99), (3, "read", 99), (3, "read", 98)]
    with path.open("a") as file:
        for process, f, value in writes + reads:
            for kind in ("invoke", "ok"):
                file.write(f"{{:history 0, :type :{kind}, :process {process}, :f :{f}, :value {value}}}\n")


def first_with_verdict(
    bench: Bench, shape: list[Word], options: list[Word], falsify: bool
) -> tuple[Ours, str]:
    path = bench.work / "model.edn"
    for seed in range(1, SEEDS_TRIED + 1):
        bench.linsweep("generate", "-o", path, *shape, "--bug-rate", int(falsify), "--seed", seed)
        if falsify and {"quiescent", "sequential"} & set(options):  # which excuse a stale read
            append_disagreement(path)
        ours = bench.check(*options, path)
        verdict = next(ours.lines())["verdict"]
        if verdict != "valid" or not falsify:
            break
    return ours, verdict


def models(bench: Bench) -> Iterator[Table]:
    """one large history per model and condition, correct and falsified"""
    columns = ["Model", "Operations", "Clients", "Correct", "Operations/s", "Falsified", "Memory"]
    table = Table("models", columns)
    for model, condition, size, clients in SIZES:
        row = f"{model}, {condition}" if condition else model
        if not bench.wants(row):
            continue
        operations = bench.scaled(size, least=30)
        shape: list[Word] = [
            "--model",
            model,
            "--histories",
            1,
            "--operations",
            operations,
            "--clients",
            clients,
        ]
        options: list[Word] = ["--model", model, *(["--condition", condition] if condition else [])]
        correct, verdict = first_with_verdict(bench, shape, options, falsify=False)
        if verdict == "invalid":
            raise BenchError(f"a correct {row} history is found invalid")
        falsified, other = first_with_verdict(bench, shape, options, falsify=True)
        table.add(
            *(row, f"{operations:,}", clients),
            *(f"{verdict} in {seconds(correct.seconds)}", figure(operations / correct.seconds)),
            f"{other} in {seconds(falsified.seconds)}",
            megabytes(max(correct.peak_bytes, falsified.peak_bytes)),
        )
        table.devices.add(correct.stats["device"])
    yield table
