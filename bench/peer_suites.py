"""Suites that run beside Porcupine: linsweep's whole process against Porcupine's search alone."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness import PEER_MODELS, Bench, Ours, Peer, Word, check_agreement, on_cores
from page import Table, megabytes, ratio, seconds
from workloads import BULK, HARD, HARDER, LIMITS, Workload

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
CAP_SECONDS = 10  # Porcupine's, per key
TYPE_HISTORIES = 20_000
# Porcupine does not finish some histories of these models, so it gets fewer, and a cap in seconds for each.
CAPPED_HISTORIES, TYPE_CAP_SECONDS = {"fifo-queue": 1000, "stack": 5000}, 0.1
PEER = "Porcupine, search alone"


def bulk(bench: Bench) -> Iterator[Table]:
    """many small histories, from EDN and from a pack"""
    columns = ["Class", "Porcupine's search", "From EDN", "Ratio", "From a pack", "Ratio", "Memory"]
    table = Table("bulk", columns)
    for name, workload in BULK.items():
        if not bench.wants(name):
            continue
        text = workload.write(bench)
        peer = bench.porcupine(text)
        table.bars[name] = {PEER: peer.seconds}
        cells, peak = [], 0
        for series, path in (("linsweep from EDN", text), ("linsweep from a pack", bench.pack(text))):
            ours = bench.check(path)
            check_agreement(ours, peer)
            cells += [seconds(ours.seconds), ratio(peer.seconds / ours.seconds)]
            peak = max(peak, ours.peak_bytes)
            table.bars[name][series] = ours.seconds
            table.devices.add(ours.stats["device"])
        table.add(name, seconds(peer.seconds), *cells, megabytes(peak))
    yield table


def types(bench: Bench) -> Iterator[Table]:
    """many small histories of each model that Porcupine is taught, from a pack, on one core and on all"""
    columns = ["Model", "Histories", "Cores", "Porcupine's search", "Undecided", "From a pack", "Ratio"]
    table = Table("types", columns)
    for model in filter(bench.wants, PEER_MODELS):
        text, count = bench.work / "workload.edn", bench.scaled(CAPPED_HISTORIES.get(model, TYPE_HISTORIES))
        bench.linsweep("generate", "-o", text, "--model", model, "--histories", count, "--bug-rate", 0.1)
        pack, cap = bench.pack(text), TYPE_CAP_SECONDS * (model in CAPPED_HISTORIES)
        for cores in sorted({1, len(os.sched_getaffinity(0))}):
            with on_cores(cores):
                peer = bench.porcupine("-model", model, text, cap=cap)
                ours = bench.check("--model", model, pack, device="auto")
            check_agreement(ours, peer)
            times = (seconds(peer.seconds), peer.undecided, seconds(ours.seconds), speedup(ours, peer))
            table.add(model, f"{count:,}", cores, *times)
            table.bars[model] = {PEER: peer.seconds, "linsweep from a pack": ours.seconds}
            table.devices.add(ours.stats["device"])
    yield table


def speedup(ours: Ours, peer: Peer) -> str:
    return ("over " if peer.undecided else "") + ratio(peer.seconds / ours.seconds)


def comparison(name: str) -> Table:
    peer = ["Porcupine's search", "Undecided", "Memory"]
    return Table(name, ["Input", "Objects", "Invalid", *peer, "linsweep", "Undecided", "Memory", "Ratio"])


def compare(
    bench: Bench,
    table: Table,
    row: str,
    paths: Sequence[Word],
    model: str = "cas-register",
    device: str = "cpu",
) -> Ours:
    peer = bench.porcupine("-model", model, *paths, cap=CAP_SECONDS * min(1, bench.scale))
    ours = bench.check("--model", model, *paths, device=device)
    check_agreement(ours, peer)
    table.add(
        row,
        f"{len(peer.objects):,}",
        f"{len(ours.keys('invalid')):,}",
        *(seconds(peer.seconds), peer.undecided, megabytes(peer.peak_bytes)),
        *(seconds(ours.seconds), len(ours.keys("unknown")), megabytes(ours.peak_bytes)),
        speedup(ours, peer),
    )
    table.bars[row] = {PEER: peer.seconds, "linsweep, whole process": ours.seconds}
    table.devices.add(ours.stats["device"])
    return ours


def compare_workloads(bench: Bench, name: str, workloads: dict[str, Workload]) -> Iterator[Table]:
    table = comparison(name)
    for row, workload in workloads.items():
        if bench.wants(row):
            compare(bench, table, row, [workload.write(bench)])
    yield table


def keys(bench: Bench) -> Iterator[Table]:
    """the quiet class as the keys of one huge history"""
    return compare_workloads(bench, "keys", {"quiet, as keys": replace(BULK["quiet"], form="keys")})


def hard(bench: Bench) -> Iterator[Table]:
    """many crashes and many clients, and the classes that test the limits"""
    return compare_workloads(bench, "hard", HARD | LIMITS)


def harder(bench: Bench) -> Iterator[Table]:
    """a crashed write that would have to land twice; 10, 1,000 and all-distinct values"""
    return compare_workloads(bench, "harder", HARDER)


def valid(bench: Bench) -> Iterator[Table]:
    """the hard classes' valid keys alone, where a depth-first search is at its best"""
    table = comparison("valid")
    for name, workload in HARD.items():
        if not bench.wants(name):
            continue
        path = workload.write(bench)
        failing = set(bench.check(path).keys("invalid"))
        lines = path.read_text().splitlines(keepends=True)
        kept = [line for line in lines if re.findall(r":value \[(\d+)", line)[0] not in failing]
        if kept:
            path.write_text("".join(kept))
            compare(bench, table, f"{name}, valid keys", [path])
    yield table


def corpus(bench: Bench) -> Iterator[Table]:
    """Porcupine's own etcd logs and kv files, with default options; needs them in ../shared/corpus"""
    table = comparison("corpus")
    logs = sorted(CORPUS.glob("etcd/*.log"))
    if logs and bench.wants("etcd"):
        compare(bench, table, f"{len(logs)} etcd logs", logs, device="auto")
    for path in sorted(CORPUS.glob("kv/*.txt")):
        if bench.wants(f"kv {path.stem}"):
            compare(bench, table, f"kv {path.stem}", [path], model="kv", device="auto")
    yield table
