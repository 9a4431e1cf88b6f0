"""Suites that set one device against another."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness import VERDICT_STATUSES, Bench, BenchError, Ours, Word, require, run_once
from page import Table, figure, ratio, seconds
from size_suites import synthetic_pack
from workloads import BULK, Workload

BUDGET_SECONDS = 60
CLIENTS = (5, 10, 15, 20, 25, 30, 40, 50, 64, 80, 100, 128, 160, 200, 256)
MANY = {"quiet": 10_000_000, "faulty": 10_000_000, "busy": 1_000_000}

EXACT = ("--tune", "no-narrow,no-loose,no-windows")  # the bounds would leave little to search
LARGE_SEARCHES = {
    "80 clients, 30 values, exact": Workload("keys", 8, 1000, 80, 0, 0, values="30"),
    "90 clients, 30 values, exact": Workload("keys", 1, 3000, 90, 0, 0, values="30"),
}


def digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def kernel_rate(ours: Ours) -> str:
    return figure(ours.stats["operations"] / ours.stats["kernel_seconds"] / 1e6)


def gpu_bulk(bench: Bench) -> Table:
    kernels = ["GPU kernels, M operations/s", "CPU kernels, M operations/s per thread"]
    table = Table("gpu", ["Class", "Histories", "GPU, text output", "GPU, JSON", "CPU, JSON", *kernels])
    for name, count in MANY.items():
        if not bench.wants(name):
            continue
        pack = synthetic_pack(bench, replace(BULK[name], count=count))
        text = bench.time("--device", bench.gpu, pack)
        on_gpu = bench.check(pack, device=bench.gpu)
        results = digest(on_gpu.results)
        on_cpu = bench.check(pack)
        if digest(on_cpu.results) != results:
            raise BenchError(f"the GPU's and the CPU's results differ on {name}")
        times = (seconds(run) for run in (text.seconds, on_gpu.seconds, on_cpu.seconds))
        table.add(name, f"{bench.scaled(count):,}", *times, kernel_rate(on_gpu), kernel_rate(on_cpu))
        table.bars[name] = {"CPU": on_cpu.seconds, "GPU": on_gpu.seconds}
        table.devices |= {on_gpu.stats["device"], on_cpu.stats["device"]}
    return table


def gpu_search(bench: Bench) -> Table:
    table = Table("gpu-search", ["Class", "Configurations", "CPU", "GPU", "Ratio", "Undecided, CPU and GPU"])
    for name in filter(bench.wants, LARGE_SEARCHES):
        path = LARGE_SEARCHES[name].write(bench)
        on_cpu = bench.check(*EXACT, path)
        failing, undecided = set(on_cpu.keys("invalid")), set(on_cpu.keys("unknown"))
        on_gpu = bench.check(*EXACT, path, device=bench.gpu)
        if (failing ^ set(on_gpu.keys("invalid"))) - undecided - set(on_gpu.keys("unknown")):
            raise BenchError(f"the GPU's and the CPU's verdicts differ on {name}")
        table.add(
            *(name, f"{on_gpu.stats['configurations']:,}", seconds(on_cpu.seconds), seconds(on_gpu.seconds)),
            *(ratio(on_cpu.seconds / on_gpu.seconds), f"{len(undecided)}, {len(on_gpu.keys('unknown'))}"),
        )
        table.devices |= {on_gpu.stats["device"], on_cpu.stats["device"]}
    return table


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


def clients_table(bench: Bench, name: str, devices: list[str]) -> Table:
    table = Table(name, [f"Most clients decided in {BUDGET_SECONDS} s", "Valid history", "Stale read"])
    checkers: dict[str, Callable[[Path, float], str]] = {"Porcupine": partial(porcupine_verdict, bench)}
    for device in devices:
        checkers[f"linsweep, --device {device}"] = partial(linsweep_verdict, bench, table, device)
    for row, verdict_of in checkers.items():
        if bench.wants(row):
            table.add(row, *(most_clients(bench, verdict_of, expected) for expected in ("valid", "invalid")))
    return table


def clients(bench: Bench) -> Iterator[Table]:
    """the most clients on one register, over 1,000 operations, that the CPU and Porcupine decide in 60 s"""
    yield clients_table(bench, "clients", ["cpu"])


def gpu(bench: Bench) -> Iterator[Table]:
    """the whole GPU measurement: ten million histories, large searches, and the most clients"""
    bench.linsweep("bench", "--device", bench.gpu, "--histories", 1)  # fails now if there is no such device
    yield gpu_bulk(bench)
    yield gpu_search(bench)
    yield clients_table(bench, "gpu-clients", ["cpu", bench.gpu])
