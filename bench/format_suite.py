"""The same histories in each text format."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import Bench, BenchError
from page import Table, ratio, seconds
from workloads import BULK, TRANSACTIONS

Record = dict[str, Any]

EPOCH = 1_700_000_000_000_000_000  # nanoseconds, so that intervals have times as long as real ones
TOKEN = re.compile(r'"[^"]*"|[][{}]|[^][{}\s,]+')
COLUMNS = ("history", "process", "type", "f", "key", "value", "call", "return")


def parse_generated(line: str) -> Record:
    """Reads as much of EDN as the generators write."""
    stack: list[list[Any]] = [[]]
    for token in TOKEN.findall(line):
        if token in "[{":
            stack.append([])
        elif token in "]}":
            items = stack.pop()
            stack[-1].append(items if token == "]" else dict(zip(items[::2], items[1::2], strict=True)))
        else:
            stack[-1].append(None if token == "nil" else token[1:] if token[0] == ":" else json.loads(token))
    record: Record = stack[0][0]
    return record


def convert(edn: Path) -> dict[str, Path]:
    """Writes the events as JSON, and their operations as intervals in JSON and in CSV."""
    paths = {name: edn.with_name(name) for name in ("events.jsonl", "intervals.jsonl", "intervals.csv")}
    events_path, intervals_path, table_path = paths.values()
    calls: dict[int, int] = {}
    with (
        edn.open() as lines,
        events_path.open("w") as events,
        intervals_path.open("w") as intervals,
        table_path.open("w", newline="") as table,
    ):
        rows: csv.DictWriter[str] = csv.DictWriter(table, [])
        for number, record in enumerate(map(parse_generated, lines)):
            print(json.dumps(record), file=events)
            if record["type"] == "invoke":
                calls[record["process"]] = EPOCH + number
                continue
            record |= {"call": calls[record["process"]], "return": EPOCH + number}
            interval = {name: record[name] for name in COLUMNS if name in record}
            print(json.dumps(interval), file=intervals)
            if not rows.fieldnames:
                rows.fieldnames = list(interval)
                rows.writeheader()
            rows.writerow(interval | {"value": json.dumps(interval["value"])})
    return paths


def formats(bench: Bench) -> Iterator[Table]:
    """seconds of reading for the same histories in EDN, JSON and CSV"""
    columns = ["JSON events", "JSON intervals", "CSV intervals"]
    table = Table("formats", ["Histories", "EDN", *(cell for name in columns for cell in (name, "Ratio"))])
    classes = {
        "20,000 quiet": replace(BULK["quiet"], count=20_000),
        "10,000 of kv": replace(TRANSACTIONS, model="kv"),
        "10,000 of transactions": TRANSACTIONS,
    }
    for name, workload in classes.items():
        if not bench.wants(name):
            continue
        edn, model = bench.work / "workload.edn", ("--model", workload.model)
        if workload.model == BULK["quiet"].model:
            workload.write(bench)
        else:
            bench.linsweep("generate", "-o", edn, *model, "--histories", bench.scaled(workload.count))
        times, verdicts = [], set()
        for path in (edn, *convert(edn).values()):
            ours = bench.check(*model, path, device="host")
            times.append(ours.stats["reading_seconds"])
            verdicts.add(tuple(line["verdict"] for line in ours.lines()))
        if len(verdicts) > 1:
            raise BenchError(f"the verdicts on {name} differ between formats")
        others = (cell for time in times[1:] for cell in (seconds(time), ratio(time / times[0])))
        table.add(name, seconds(times[0]), *others)
        table.devices.add("host")
    yield table
