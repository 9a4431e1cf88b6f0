"""What it costs to give every failure a kind, and whether the kinds are those that were planted."""

import json
import re
from collections.abc import Iterator

from harness import VERDICT_STATUSES, Bench, Word, require, run_once
from page import Table, ratio, seconds

# By model: how many histories, of which a tenth have a bug.
HISTORIES = {
    "cas-register": 100_000,
    "mutex": 100_000,
    "counter": 100_000,
    "kv": 100_000,
    "set": 100_000,
    "fifo-queue": 100_000,
    "stack": 100_000,
    "multi-register": 100_000,
    "snapshot-isolation": 100_000,
    "list-append": 100_000,
    "concurrent-queue": 10_000,
}


def count_misnamed(bench: Bench, arguments: list[Word], planted: dict[str, str]) -> int:
    command: list[Word] = [bench.build / "linsweep", "check", "--json", "--explain", "all", *arguments]
    output = require(run_once(command, bench.work / "kinds.out"), command, VERDICT_STATUSES).output
    with output.open() as lines:
        results = (json.loads(line) for line in lines if '"kind"' in line)
        found = {result["history"].split("#")[-1]: result["invalid"][0]["kind"] for result in results}
    return sum(found.get(name) != kind for name, kind in planted.items())


def triage(bench: Bench) -> Iterator[Table]:
    """linsweep triage beside linsweep check, on packs in which a tenth of the histories have a planted bug"""
    columns = ["Model", "Histories", "Failures", "Kinds", "Misnamed", "`check`", "`triage`", "Ratio"]
    table = Table("triage", columns, devices={"host"})
    for model in filter(bench.wants, HISTORIES):
        pack, count = bench.work / "planted.lsw", bench.scaled(HISTORIES[model], 100)
        command: list[Word] = [bench.build / "linsweep", "generate", "--model", model, "--histories", count]
        command += ["--bug-rate", 0.1, "--plant", "any", "--verbose", "-o", pack]
        listing = require(run_once(command, bench.work / "tool.out"), command).errors
        planted = dict(re.findall(r"history (\d+) has (\S+)", listing))
        arguments: list[Word] = ["--model", model, "--device", "host", pack]
        checking = bench.time(*arguments).seconds
        run = bench.time("--json", *arguments, subcommand="triage")
        kinds = len(run.output.read_text().splitlines())
        misnamed = count_misnamed(bench, arguments, planted)
        times = seconds(checking), seconds(run.seconds), ratio(run.seconds / checking)
        table.add(f"`{model}`", f"{count:,}", f"{len(planted):,}", kinds, misnamed, *times)
    yield table
