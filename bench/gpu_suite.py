"""The GPU beside the host and `auto`. It needs neither PoCL nor Go, and takes a few minutes."""

import hashlib
import json
import re
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from cliff_suite import generate_cliff
from harness import VERDICT_STATUSES, Bench, BenchError, Run, Word, require, run_once
from page import Table, figure, ratio, seconds
from size_suites import synthetic_pack
from workloads import BULK, HARD, TRANSACTIONS, Workload

FRONTIER_SECONDS = 5
PEER_SAMPLE = 2_000_000  # operations
MANY_SLOTS = Workload("keys", 1, 100, 90, 0, 0)


@dataclass(frozen=True)
class Row:
    workload: Workload
    count: int | None = None
    as_json: bool = True
    from_text: bool = False
    target_seconds: float | None = None  # on an H100 with 16 threads


ROWS = {
    "quiet": Row(BULK["quiet"], 20_000_000, as_json=False, target_seconds=2),
    "faulty": Row(BULK["faulty"], 10_000_000, as_json=False, target_seconds=3),
    "busy": Row(BULK["busy"], 1_000_000, as_json=False, target_seconds=2.5),
    "multi-register": Row(TRANSACTIONS, 300_000, as_json=False, target_seconds=6),
    "quiet, JSON": Row(BULK["quiet"], 4_000_000),
    "faulty, JSON": Row(BULK["faulty"], 2_000_000),
    "busy, JSON": Row(BULK["busy"], 200_000),
    "multi-register, JSON": Row(TRANSACTIONS, 100_000),
    "faulty from EDN, JSON": Row(BULK["faulty"], 100_000, from_text=True),
    "crowd, JSON": Row(HARD["crowd"], from_text=True),
    "100 clients, 30 values, JSON": Row(Workload("keys", 4, 1000, 100, 0, 0.5, values="30"), from_text=True),
}

FRONTIERS = {  # arguments of cliffs.py, of which the first is also the model
    "wr, 200 operations, 15 clients": "wr ops=200 clients=15 values=0",
    "snapshot-isolation, 1,000, 10, planted": "snapshot-isolation ops=1000 clients=10 crash=0.05 bug=planted",
    "multi-register, 500, 20": "multi-register ops=500 clients=20 crash=0.05",
    "multi-register, 500, 20, planted": "multi-register ops=500 clients=20 crash=0.05 bug=planted",
    "fifo-queue, 100, 5, planted": "fifo-queue ops=100 clients=5 bug=planted",
    "cas-register, 500, 200": "cas-register ops=500 clients=200 values=1000",
}

# Where an object fails may differ between devices, and so may the sentences on it.
POSITIONS = re.compile(rb',"event":\w+,"line":\w+| at (?:line|event) \d+|^ .*\n', re.MULTILINE)


def check(bench: Bench, device: str, *arguments: Word, output: str = "results.out") -> Run:
    command: list[Word] = [bench.build / "linsweep", "check", "--device", device, *arguments]
    return require(run_once(command, bench.work / output), command, VERDICT_STATUSES)


def outcomes(run: Run) -> bytes:
    """A digest of every verdict and failing key, and of the summary's counts."""
    counts = re.search(r"^[\d,]+ histor.*(?= \([\d.]+ s on )", run.errors, re.MULTILINE)
    if not counts:
        raise BenchError(f"there is no summary in:\n{run.errors}")
    return hashlib.sha256(POSITIONS.sub(b"", run.output.read_bytes()) + counts[0].encode()).digest()


def device_of(run: Run) -> str:
    return str(re.findall(r" s on (.*)\)$", run.errors, re.MULTILINE)[-1])


def build_programs(bench: Bench, models: Sequence[str]) -> None:
    """Fills the kernel cache, a process for each program, so that no timed run compiles."""
    small = bench.work / "small-{}.lsw"
    for model in models:
        bench.linsweep(
            "generate", "--model", model, "--histories", 4, "--operations", 20, "-o", str(small).format(model)
        )
    sweep = "no-dense,no-monitors,only-sweeps,"
    uses: list[list[Word]] = [[str(small).format("cas-register")]]
    uses += [["--tune", sweep + "wide", MANY_SLOTS.write(replace(bench, scale=1))]]
    for model in models:
        uses += [
            ["--model", model, "--tune", sweep + tune, str(small).format(model)] for tune in ("wide", "tiny")
        ]

    def use(index: int) -> None:
        check(bench, bench.gpu, "--timeout", 0, *uses[index], output=f"small-{index}.out")

    with ThreadPoolExecutor() as pool:
        list(pool.map(use, range(len(uses))))


def peer_rate(bench: Bench, workload: Workload) -> float | None:
    """Porcupine's operations per second of search, on a sample."""
    if workload.model != "cas-register" or not (bench.build / "porcupine").exists():
        return None
    sample = replace(workload, count=PEER_SAMPLE // workload.operations)
    report = json.loads(bench.tool(bench.build / "porcupine", sample.write(bench)).read_text())
    return bench.scaled(sample.count) * sample.operations / float(report["search_seconds"])


def whole_runs(bench: Bench) -> Table:
    columns = [
        "Work",
        "Histories or keys",
        "GPU",
        "Target",
        "Host",
        "auto",
        "auto over the better",
        "GPU against Porcupine",
    ]
    table = Table("gpu", columns)
    for name in filter(bench.wants, ROWS):
        row = ROWS[name]
        workload = replace(row.workload, count=row.count or row.workload.count)
        rate = peer_rate(bench, workload) if row.target_seconds else None
        path = workload.write(bench) if row.from_text else synthetic_pack(bench, workload)
        times, digests = {}, set()
        for series, device in (("GPU", bench.gpu), ("host", "host"), ("auto", "auto")):
            run = check(bench, device, *["--json"] * row.as_json, "--model", workload.model, path)
            times[series] = run.seconds
            digests.add(outcomes(run))
            table.devices |= {device_of(run)} if series == "GPU" else set()
        path.unlink()
        if len(digests) > 1:
            raise BenchError(f"the devices' verdicts or failing keys differ on {name}")
        count = workload.scaled(bench).count
        target = seconds(row.target_seconds) if row.target_seconds and bench.scale == 1 else "-"
        table.add(
            *(
                name,
                f"{count:,}",
                seconds(times["GPU"]),
                target,
                seconds(times["host"]),
                seconds(times["auto"]),
            ),
            ratio(times["auto"] / min(times["GPU"], times["host"])),
            ratio(count * workload.operations / times["GPU"] / rate) if rate else "-",
        )
    return table


def large_frontiers(bench: Bench) -> Table:
    rate = "M configurations/s"
    table = Table("gpu-search", ["Object", "GPU", rate, "Host", rate, "auto", rate])
    if not bench.cliffs.exists():
        print(f"{bench.cliffs} is not there, so large frontiers are left out; see --cliffs", file=sys.stderr)
        return table
    for name in filter(bench.wants, FRONTIERS):
        model, *fields = FRONTIERS[name].split()
        path, _ = generate_cliff(bench, model, *fields, "seed=1")
        cells, verdicts = [], set()
        for device in (bench.gpu, "host", "auto"):
            timeout = FRONTIER_SECONDS * min(1, max(bench.scale, 0.1))
            run = check(bench, device, "--json", "--stats", "--timeout", timeout, "--model", model, path)
            verdict, stats = (
                json.loads(run.output.read_text())["verdict"],
                json.loads(run.errors.splitlines()[-1]),
            )
            verdicts.add(verdict)
            cells += [
                f"{verdict} in {seconds(run.seconds)}",
                figure(stats["configurations"] / run.seconds / 1e6),
            ]
            table.devices |= {stats["device"]} if device == bench.gpu else set()
        if {"valid", "invalid"} <= verdicts:
            raise BenchError(f"the devices' verdicts differ on {name}")
        table.add(name, *cells)
    return table


def gpu(bench: Bench) -> Iterator[Table]:
    """millions of histories and large frontiers on the GPU, on the host and under auto"""
    frontiers = [FRONTIERS[name].split()[0] for name in filter(bench.wants, FRONTIERS)]
    bulk = [ROWS[name].workload.model for name in filter(bench.wants, ROWS)]
    build_programs(bench, sorted({"cas-register", *bulk, *frontiers}))
    yield whole_runs(bench)
    yield large_frontiers(bench)
