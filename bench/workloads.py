"""The classes of histories on which speed is stated."""

from dataclasses import dataclass, replace
from pathlib import Path

from harness import Bench


@dataclass(frozen=True)
class Workload:
    form: str
    count: int
    operations: int
    clients: int
    crash_rate: float
    bug_rate: float
    values: str = "5"
    plot: str = "lie"
    model: str = "cas-register"  # another can only come from `linsweep generate`

    def scaled(self, bench: Bench) -> "Workload":
        if self.count > 1:
            return replace(self, count=bench.scaled(self.count))
        return replace(self, operations=bench.scaled(self.operations, least=400))

    def write(self, bench: Bench, seed: int = 1) -> Path:
        w = self.scaled(bench)
        shape = (w.count, w.operations, w.clients, w.crash_rate, w.bug_rate)
        return bench.generate("-v", w.values, "-p", w.plot, w.form, *shape, seed)


BULK = {
    "quiet": Workload("histories", 100_000, 100, 5, 0, 0.1),
    "faulty": Workload("histories", 100_000, 100, 5, 0.05, 0.1),
    "busy": Workload("histories", 10_000, 200, 10, 0.02, 0.1),
}

TRANSACTIONS = Workload("histories", 10_000, 100, 5, 0, 0.1, model="multi-register")

HARD = {
    "crashes": Workload("keys", 20, 1000, 10, 0.05, 0.5),
    "storm": Workload("keys", 20, 1000, 10, 0.2, 0.5),
    "crowd": Workload("keys", 20, 1000, 30, 0.05, 0.5),
    "wide": Workload("keys", 20, 1000, 50, 0, 0.5),
    "widest": Workload("keys", 6, 1000, 100, 0, 0.5),
}

LIMITS = {
    "pileup": Workload("keys", 1, 9000, 10, 0.5, 0),
    "doorway": Workload("keys", 2, 400, 128, 0, 0),
}

LONG = Workload("keys", 1, 1_000_000, 10, 0.001, 1)

HARDER = {
    "lands twice": Workload("keys", 4, 3000, 10, 0.2, 1, plot="twice"),
    "twins land once each": Workload("keys", 4, 3000, 10, 0.2, 1, plot="twins"),
    "10 values": Workload("keys", 8, 1000, 10, 0.05, 0.5, values="10"),
    "1,000 values": Workload("keys", 8, 1000, 10, 0.05, 0.5, values="1000"),
    "distinct values": Workload("keys", 8, 1000, 10, 0.05, 0.5, values="distinct"),
}
