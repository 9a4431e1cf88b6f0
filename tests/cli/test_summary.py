"""Shards, and merging their results."""

import json
import re
import shutil
import unittest
from pathlib import Path

from support import CASES, INVALID, MALFORMED, ROOT, VALID, ProgramTest


class Summary(ProgramTest):
    def shards(self, count, *arguments):
        names = [f"shard-{shard}.jsonl" for shard in range(count)]
        for shard, name in enumerate(names):
            child = self.start("--shard", f"{shard}/{count}", "-o", name, *arguments)
            self.assertNotIn("incomplete", child.communicate()[1])
        return names

    def test_shards_add_up_to_the_whole(self):
        paths = (self.stream(300), VALID, MALFORMED, CASES / "empty.edn", INVALID)
        whole = self.check("--json", *paths, status=1).stdout
        names = self.shards(3, *paths)
        merged = self.linsweep("summary", "--json", *names, status=1)
        self.assertCountEqual(merged.stdout.splitlines(), whole.splitlines())
        self.assertNotIn("linsweep:", merged.stderr)
        everything = sorted(Path().glob("shard-*"), reverse=True)
        self.assertEqual(self.linsweep("summary", "--json", *everything, status=1).stdout, merged.stdout)

    def test_a_shard_may_be_empty_but_not_all_of_them(self):
        for shard in range(3):
            self.check("--shard", f"{shard}/3", "-o", f"{shard}.jsonl", VALID)
        self.assertIn("1 history,", self.linsweep("summary", "0.jsonl", "1.jsonl", "2.jsonl").stderr)
        Path("empty").mkdir()
        self.assertIn("no history", self.linsweep("summary", *self.shards(2, "empty"), status=3).stdout)
        Path("nothing.jsonl").touch()
        self.refused("no history found", "summary", "nothing.jsonl")

    def test_shards_may_have_other_limits(self):
        self.check("--shard", "0/2", "-o", "0.jsonl", VALID, VALID)
        self.check("--shard", "1/2", "-o", "1.jsonl", "--timeout", "5", "--memory", "1G", VALID, VALID)
        self.assertIn("2 valid", self.linsweep("summary", "0.jsonl", "1.jsonl").stderr)

    def test_separate_runs_on_standard_input_both_count(self):
        self.check("-o", "a.jsonl", "-", input=VALID.read_text())
        self.check("-o", "b.jsonl", "-", input=INVALID.read_text(), status=1)
        self.assertIn("1 valid, 1 invalid", self.linsweep("summary", "a.jsonl", "b.jsonl", status=1).stderr)

    def assert_gap(self, message, *names):
        self.assertIn(message, self.linsweep("summary", "--html", "page.html", *names, status=3).stderr)
        self.assertIn(message, Path("page.html").read_text())

    def test_gaps_are_noticed(self):
        names = self.shards(4, *[VALID] * 8)
        self.linsweep("summary", *names)
        self.assert_gap("share 0/4 is missing", *names[1:])
        self.assert_gap("shares 1 to 3 of 4 are missing", names[0])
        self.assert_gap("absent.jsonl was not read", *names, "absent.jsonl")

        shutil.copy(names[1], "copy.jsonl")
        shutil.copy(names[1] + ".run", "copy.jsonl.run")
        self.assert_gap("it duplicates shard-1.jsonl", *names, "copy.jsonl")

        self.check("--shard", "3/4", "--initial", "0", "-o", "other.jsonl", *[VALID] * 8)
        self.assert_gap("different options or inputs", *names[:3], "other.jsonl")

        largest = max(map(Path, names), key=lambda path: path.stat().st_size)
        largest.write_text("".join(largest.read_text().splitlines(keepends=True)[:-1]))
        self.assert_gap("but its run wrote", *names)

    def test_lines_without_a_record(self):
        unknown = {"key": None, "reason": "memory", "event": 4, "line": None, "open": 1, "crashed": 2}
        line = {"history": "h", "verdict": "unknown", "operations": 9, "objects": 1, "unknown": [unknown]}
        Path("plain.jsonl").write_text(json.dumps(line) + "\r\n\r\n" + json.dumps(line))
        run = self.linsweep("summary", "plain.jsonl", status=2)
        self.assertEqual(run.stdout.count("h: ran out of memory at event 4, with 1 open and 2 crashed"), 2)
        self.assertIn("no telling whether it is complete", run.stderr)
        self.assert_gap("it duplicates plain.jsonl", "plain.jsonl", "./plain.jsonl")
        Path("plain.jsonl").write_text(json.dumps(line)[:-5])
        self.assert_gap("is unfinished", "plain.jsonl")
        self.refused("line 1 is not a result", "summary", VALID)

    def test_page(self):
        shutil.copy(INVALID, "<script>.edn")
        self.check("-o", "results.jsonl", "<script>.edn", self.stream(2000), MALFORMED, MALFORMED, status=1)
        self.linsweep("summary", "--html", "page.html", "results.jsonl", status=1)
        page = Path("page.html").read_text()
        self.assertIn("<h1>2,003 histories", page)
        self.assertRegex(page, r"<h3><b>\d+</b> stale-read")
        self.assertRegex(page, r"<b>2 histories</b>: process N ")
        self.assertIn("&lt;script&gt;.edn", page)
        self.assertNotIn("<script>", page)

    def slowest(self, *names):
        self.linsweep("summary", "--html", "page.html", *names, status=None)
        return re.findall("<tr><td>(.*)<td>", Path("page.html").read_text().partition("Slowest histories")[2])

    def test_the_slowest_histories_were_timed_alone(self):
        self.linsweep("generate", "--histories", 100, "-o", "easy.lsw")
        self.check("-o", "r.jsonl", "easy.lsw")
        self.assertEqual(self.slowest("r.jsonl"), [])
        self.check("-o", "r.jsonl", "--timeout", 0.3, *self.hopeless(), "easy.lsw", status=2)
        self.assertEqual(self.slowest("r.jsonl"), ["hopeless.edn"])
        self.assertEqual(self.slowest(ROOT / "tests/release/fixtures/finished.jsonl"), [])


if __name__ == "__main__":
    unittest.main()
