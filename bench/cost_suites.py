"""What each operation costs the host and the kernels. Both show progress on a GPU without one."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from harness import VERDICT_STATUSES, Bench, Word, require, run_once
from page import Table, figure
from size_suites import synthetic_pack
from workloads import BULK, TRANSACTIONS

TARGETS = {"quiet": 5, "faulty": 6, "busy": 15, "multi-register": 400}  # ns an operation, at 2.6 GHz
SIMULATED_HISTORIES = 128

# A structure is copied by a call, whose name has the address space of its target and then of its source.
LOAD = re.compile(r"load global|call llvm\.memcpy\.p\di8\.p1i8")
STORE = re.compile(r"store global|call llvm\.mem(cpy|set)\.p1i8|call _Z\d+atomic")


def host(bench: Bench) -> Iterator[Table]:
    """nanoseconds that the host spends reading and encoding each operation of a pack"""
    table = Table("host", ["Class", "Reading", "Encoding", "Both, ns an operation", "Target at 2.6 GHz"])
    keyed = replace(BULK["quiet"], form="keys", count=5000)
    for name, workload in (BULK | {"multi-register": TRANSACTIONS, "quiet, as keys": keyed}).items():
        if not bench.wants(name):
            continue
        pack = (
            bench.pack(workload.write(bench)) if workload.form == "keys" else synthetic_pack(bench, workload)
        )
        options = ("--model", workload.model, "--tune", "only-sweeps")  # or a brief search counts as encoding
        stats = bench.check(*options, *[pack] * (20 if workload is keyed else 1), device="host").stats
        reading, encoding = (
            1e9 * stats[f"{stage}_seconds"] / stats["operations"] for stage in ("reading", "encoding")
        )
        table.add(name, figure(reading), figure(encoding), figure(reading + encoding), TARGETS.get(name, "-"))
        table.devices.add(stats["device"])
    yield table


def traffic(bench: Bench) -> Iterator[Table]:
    """loads and stores of global memory for each operation, as Oclgrind counts them at a GPU's group sizes"""
    table = Table("traffic", ["Class", "Kernel", "Global loads an operation", "Global stores an operation"])
    for name in filter(bench.wants, BULK):
        workload = replace(BULK[name], count=SIMULATED_HISTORIES)
        pack = synthetic_pack(replace(bench, scale=1), workload)
        command: list[Word] = [
            "oclgrind",
            "--inst-counts",
            bench.build / "linsweep",
            "check",
            "--json",
            "--jobs",
            1,
        ]
        command += ["--device", 0, "--timeout", 0, pack]
        for _ in range(2):  # the first also runs the known-answer tests
            run = require(run_once(command, bench.work / "counts.out"), command, VERDICT_STATUSES)
        loads: Counter[str] = Counter()
        stores: Counter[str] = Counter()
        for kernel, counts in re.findall(r"for kernel '(\w+)':\n((?: .*\n)*)", run.output.read_text()):
            for count, instruction in re.findall(r"(\d+) - (.*)", counts):
                loads[kernel] += int(count) * bool(LOAD.match(instruction))
                stores[kernel] += int(count) * bool(STORE.match(instruction))
        operations = workload.count * workload.operations
        for kernel in loads:
            table.add(
                name, f"`{kernel}`", f"{loads[kernel] / operations:.2f}", f"{stores[kernel] / operations:.2f}"
            )
        table.devices.add("Oclgrind")
    yield table
