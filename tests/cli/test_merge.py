"""--merge, and the warning that suggests it."""

import json
import re
import unittest
from collections import defaultdict
from pathlib import Path

from support import ProgramTest, outcomes, parse_lines


def events(process, *operations):
    """JSON Lines for operations that are given as f, value, call and return."""
    records = []
    for f, value, *times in operations:
        for kind, time in zip(("invoke", "ok"), times, strict=False):
            records.append({"type": kind, "f": f, "value": value, "time": time})
    named = {} if process is None else {"process": process}
    return "".join(json.dumps(record | named) + "\n" for record in records)


STALE = [("write", 1, 5, 9), ("read", 1, 30, 34)]
OVERWRITE = [("write", 2, 12, 15)]


class Merge(ProgramTest):
    def merged(self, *texts, suffix="jsonl"):
        paths = [Path(f"client-{i}.{suffix}") for i in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        (result,) = parse_lines(self.check("--merge", "--json", *paths, status=None).stdout)
        return result

    def test_a_history_split_by_process_keeps_its_verdicts(self):
        for seed in range(1, 6):
            whole = self.generate("whole.edn", "keys", 20, 50, 4, 0.05, 0.5, seed)
            by_process = defaultdict(str)
            for line in Path(whole).read_text().splitlines(keepends=True):
                # The generator's times may be equal, and its indexes are not.
                line = re.sub(r":index (\d+), :time \d+", r":time \1", line)
                by_process[int(re.search(r":process (\d+)", line)[1]) % 7] += line
            (expected,) = outcomes(self.check("--json", whole, status=1).stdout)
            (merged,) = outcomes(json.dumps(self.merged(*by_process.values(), suffix="edn")))
            self.assertEqual(merged | {"history": whole}, expected)

    def test_a_failure_names_its_file(self):
        for first, second in ((1, 2), (1, 1), (None, None)):
            result = self.merged(events(second, *OVERWRITE), events(first, *STALE))
            self.assertEqual(result["history"], "client-0.jsonl and 1 more")
            self.assertEqual(
                result["invalid"], [{"key": None, "event": 5, "line": 4, "file": "client-1.jsonl"}]
            )
        text = self.linsweep("explain", "--merge", "client-0.jsonl", "client-1.jsonl", status=1).stdout
        self.assertIn("lines 3-4 of client-1.jsonl", text)
        self.assertNotIn("process nil", text)

    def test_equal_times_overlap(self):
        for call, verdict in ((9, "valid"), (10, "invalid")):
            result = self.merged(
                events(1, ("write", 1, 0, 1), ("write", 2, 5, 9)), events(2, ("read", 1, call, 12))
            )
            self.assertEqual(result["verdict"], verdict)

    def test_an_operation_left_open_is_crashed_or_continued(self):
        write, read = events(1, ("write", 1, 5, 9)).splitlines(keepends=True), events(1, ("read", 1, 30, 34))
        self.assertEqual(self.merged(write[0], read)["verdict"], "valid")
        self.assertEqual(self.merged(write[0], write[1] + read, events(2, *OVERWRITE))["verdict"], "invalid")

    def test_formats_may_differ(self):
        Path("run").mkdir()
        Path("run/a.csv").write_text("f,value,call,return\nwrite,1,5,9\nread,1,30,34\n")
        Path("run/b.jsonl").write_text('{"f":"write","value":2,"call":12,"return":15}\n')
        self.assertIn("line 3 of run/a.csv", self.check("--merge", "run", status=1).stdout)

    def test_one_bad_file_spoils_the_history(self):
        good = events(1, *STALE)
        for bad, line, message in (
            ('{"process":2,"type":"invoke","f":"read"}\n', 1, "has none"),
            (events(2, ("write", 2, 15, 12)), 2, "before its invocation"),
            (events(2, *OVERWRITE)[:-9], 2, "cut off"),
            ('{"f":"read","call":1,"return":2}\n', 1, "mixes events with intervals"),
            ('{"history":2,"process":2,"type":"invoke","f":"read","time":1}\n', 1, "more than one"),
            ("2\t:invoke\t:read\tnil\n", 1, "has none"),
        ):
            with self.subTest(message):
                error = self.merged(good, bad, good)["error"]
                self.assertEqual(error["line"], line)
                self.assertRegex(error["message"], f"^in client-1.jsonl: .*{message}")
        self.assertIn(
            "in absent: cannot open", self.check("--merge", "client-0.jsonl", "absent", status=3).stdout
        )

    def test_each_file_must_have_the_needed_fields(self):
        write = '{"f":"write","value":1,"call":1,"return":2}\n'
        read = '{"f":"read","value":1,"call":7,"return":8}\n'
        for bad, name in ((read.replace("return", "end"), "end"), (read.replace("value", "val"), "val")):
            message = self.merged(write + read, bad)["error"]["message"]
            self.assertRegex(message, f'^in client-1.jsonl: no operation has .*"{name}"')

    def test_only_one_shard_has_the_history(self):
        Path("a.jsonl").write_text(events(1, *STALE))
        Path("b.jsonl").write_text(events(2, *OVERWRITE))
        self.check("--merge", "--shard", "0/2", "a.jsonl", "b.jsonl", status=1)
        self.assertFalse(self.check("--merge", "--shard", "1/2", "a.jsonl", "b.jsonl").stdout)

    def test_times_that_run_far_backwards_get_a_warning(self):
        steady = [("write", 1, 10 * i, 10 * i + 5) for i in range(5000)]
        for text, warns in (
            (events(1, *STALE) + events(2, *OVERWRITE), True),
            (events(1, *steady) + events(2, *steady[-600:]), True),
            (events(1, *steady) + events(2, *steady[-3:]), False),
            (events(1, ("write", 1, 100, 99), ("read", 1, 110, 120)), False),
            (events(1, ("write", 1, 7, 7), ("read", 1, 7, 7)), False),
        ):
            self.assertEqual("--merge" in self.check("-", input=text).stderr, warns)


if __name__ == "__main__":
    unittest.main()
