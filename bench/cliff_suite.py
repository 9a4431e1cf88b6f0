"""Small, ordinary histories of every model, on which a search is apt to give up. Their generator, cliffs.py,
and its list of workloads, cliffs.tsv, are not part of this repository."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness import PEER_MODELS, VERDICT_STATUSES, Bench, BenchError, Word, require, run_once
from page import Table, seconds

CAP_SECONDS = 5  # for each history, and each checker
SEEDS, OTHER_SEEDS = (1, 2, 3), (4, 5, 6)
IMPOSSIBLE = {"none": "invalid", "planted": "valid"}  # by bug. A glitch may be excused, or not


@dataclass(frozen=True)
class Cliff:
    workload: str
    fields: tuple[str, ...]
    bug: str

    def __str__(self) -> str:
        return f"{self.workload} `{' '.join(self.fields)}`"


@dataclass
class Tally:
    times: list[float] = field(default_factory=list)  # of the histories that were decided
    tried: int = 0

    def add(self, verdict: str, time: float) -> None:
        self.tried += 1
        if verdict != "unknown":
            self.times.append(time)

    def cells(self) -> list[str]:
        return [f"{len(self.times)} of {self.tried}", seconds(max(self.times)) if self.times else "-"]


def read_cliffs(path: Path) -> Iterator[Cliff]:
    for line in path.read_text().splitlines()[1:]:
        workload, *settings = line.split()
        fields = tuple(word for word in settings if not word.startswith("bug="))
        (bugs,) = (word.removeprefix("bug=") for word in settings if word not in fields)
        yield from (Cliff(workload, fields, bug) for bug in bugs.split(","))


def generate_cliff(bench: Bench, *arguments: str) -> tuple[Path, list[str]]:
    """A history from `cliffs.py gen`, and the flags that it is to be checked with."""
    path = bench.work / "cliff.edn"
    run = subprocess.run([sys.executable, bench.cliffs, "gen", *arguments], capture_output=True, check=True)
    path.write_bytes(run.stdout)
    return path, run.stderr.decode().split()


def why_peer_cannot(flags: Sequence[str]) -> str | None:
    return "no model" if flags[1] not in PEER_MODELS else "no condition" if "--condition" in flags else None


@dataclass
class Contest:
    bench: Bench
    devices: set[str]

    @property
    def cap(self) -> float:
        return CAP_SECONDS * min(1, self.bench.scale)

    def ours(self, path: Path, flags: Sequence[str]) -> tuple[str, float]:
        command: list[Word] = [self.bench.build / "linsweep", "check", "--json", "--stats"]
        command += ["--timeout", self.cap, *flags, path]
        run = require(run_once(command, self.bench.work / "results.out"), command, VERDICT_STATUSES)
        self.devices.add(json.loads(run.errors.splitlines()[-1])["device"])
        return json.loads(run.output.read_text())["verdict"], run.seconds

    def run(self, cliff: Cliff, seed: int, ours: Sequence[Tally], peers: Sequence[Tally] = ()) -> str | None:
        """Adds one history to the tallies. Returns why Porcupine cannot take it, if it cannot."""
        settings = (*cliff.fields, f"bug={cliff.bug}", f"seed={seed}")
        path, flags = generate_cliff(self.bench, cliff.workload, *settings)
        results = [(ours, *self.ours(path, flags))]
        if peers and not why_peer_cannot(flags):
            peer = self.bench.porcupine("-model", flags[1], path, cap=self.cap, repeats=1)
            results.append((peers, peer.objects[0]["verdict"], peer.seconds))
        for tallies, verdict, time in results:
            if verdict == IMPOSSIBLE.get(cliff.bug):
                raise BenchError(f"{cliff.workload} {' '.join(settings)} is found {verdict}")
            for tally in tallies:
                tally.add(verdict, time)
        return why_peer_cannot(flags)


def cliffs(bench: Bench) -> Iterator[Table]:
    """small histories of every model that are hard to search, with 5 s each; needs --cliffs"""
    columns = ["Workload", "Bug", "Porcupine decides", "Slowest", "linsweep decides", "Slowest"]
    table = Table("cliffs", columns)
    listing = bench.cliffs.with_suffix(".tsv")
    listed = read_cliffs(listing) if bench.cliffs.exists() and listing.exists() else ()
    wanted = [cliff for cliff in listed if bench.wants(str(cliff))]
    contest, all_ours, all_peers = Contest(bench, table.devices), Tally(), Tally()
    for cliff in wanted:
        ours, peer = Tally(), Tally()
        for seed in SEEDS:
            obstacle = contest.run(cliff, seed, (ours, all_ours), (peer, all_peers))
        table.add(cliff, cliff.bug, *([obstacle, "-"] if obstacle else peer.cells()), *ours.cells())
    if wanted:
        table.add("**All of these**", "", *all_peers.cells(), *all_ours.cells())
        glitches = list(dict.fromkeys(Cliff(cliff.workload, cliff.fields, "glitch") for cliff in wanted))
        for name, bug, others, seeds in (
            ("The same, with seeds 4 to 6", "", wanted, OTHER_SEEDS),
            ("Each workload, with seeds 1 to 3", "glitch", glitches, SEEDS),
        ):
            ours = Tally()
            for cliff in others:
                for seed in seeds:
                    contest.run(cliff, seed, (ours,))
            table.add(name, bug, "not run", "-", *ours.cells())
    yield table
