"""Every output names the same operation, by what the source says of it and nothing else."""

import json
import re
import unittest
from pathlib import Path
from xml.etree import ElementTree

from histories import ExplainTest, does, gets

LATE_FAILURE = does(0, "add", 2) + gets(1, "read", 0) + gets(1, "read", 1)
STALE = [("write", 1), ("write", 2), ("read", 1)]
INTERVALS = [{"f": f, "value": v, "call": 9 * i, "return": 9 * i + 5} for i, (f, v) in enumerate(STALE)]
EVENTS = [
    {"process": 0, "type": kind, "f": f, "value": value} for f, value in STALE for kind in ("invoke", "ok")
]


def write_lines(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


class Citations(ExplainTest):
    def outputs(self, *arguments):
        """What check and explain print, and explain's page without its style."""
        explained = self.explain_file(*arguments, "--html", "page.html", "--minimal", "minimal.edn")
        page = Path("page.html").read_text().split("</style>")[1]
        return self.check(*arguments, status=1).stdout, explained, page

    def assert_one_operation(self, text):
        cited = re.findall(r"fails at line (\d+)[^\n]*\n[^\n]*?, lines \d+-(\d+)", text)
        self.assertTrue(cited, text)
        self.assertEqual([headline for headline, _ in cited], [sentence for _, sentence in cited])

    def test_the_headline_and_the_sentence_agree(self):
        Path("h.edn").write_text(LATE_FAILURE)
        shape = ("--histories", 5, "--operations", 20, "--clients", 3, "--bug-rate", 1)
        self.linsweep("generate", "-m", "fifo-queue", *shape, "-o", "queues.edn")
        for condition in ("linearizable", "quiescent"):
            options = ("--condition", condition, "--junit", "report.xml")
            self.assert_one_operation(self.check(*options, "-m", "counter", "h.edn", status=1).stdout)
            self.assert_one_operation(ElementTree.parse("report.xml").findtext(".//failure"))
            self.explain_file("h.edn", *options, "-m", "counter")
            self.assert_one_operation(ElementTree.parse("report.xml").findtext(".//failure"))
        for tune in ("no-monitors", "no-dense"):
            self.assert_one_operation(
                self.check("-m", "fifo-queue", "--tune", tune, "queues.edn", status=1).stdout
            )

    def test_json_does_not_depend_on_sentences(self):
        Path("h.edn").write_text(LATE_FAILURE)
        options = ("-m", "counter", "--condition", "quiescent", "h.edn")
        self.check("-o", "results.jsonl", *options, status=1)
        self.assertEqual(Path("results.jsonl").read_text(), self.check("--json", *options, status=1).stdout)

    def test_no_process_is_invented(self):
        write_lines("h.jsonl", INTERVALS)
        for output in self.outputs("h.jsonl"):
            self.assertIn("read, line 3, returned 1", output)
            self.assertNotRegex(output, r"process|sequential|\d{9}")
        self.assertEqual(set(re.findall(r":process (\d+)", Path("minimal.edn").read_text())), {"0", "1", "2"})
        self.check("minimal.edn", status=1)
        write_lines("h.jsonl", INTERVALS[:2])
        self.assertNotRegex(self.explain_file("h.jsonl", verdict="valid"), r"process|\d{9}")

    def test_a_minimal_history_keeps_named_processes_apart(self):
        write_lines("h.jsonl", [INTERVALS[0], INTERVALS[1] | {"process": 0}, INTERVALS[2]])
        self.assertIn("write 2 (process 0, line 2)", self.outputs("h.jsonl")[1])
        self.assertEqual(len(set(re.findall(r":process (\d+)", Path("minimal.edn").read_text()))), 3)

    def test_records_on_one_line_are_cited_by_number(self):
        for start in ("", "\n\n"):
            Path("h.json").write_text(start + json.dumps(EVENTS))
            outputs = self.outputs("h.json")
            self.assertIn("fails at event 5", outputs[0])
            for output in outputs:
                self.assertIn("events 4-5", output)
                self.assertNotRegex(output, r"lines? \d")
            self.check("-o", "results.jsonl", "h.json", status=1)
            self.assertIn("event 5", self.linsweep("summary", "results.jsonl", status=1).stdout)

    def test_merged_files_are_cited(self):
        write_lines("a.jsonl", INTERVALS[:2])
        write_lines("<b>.jsonl", INTERVALS[2:])
        checked, explained, page = self.outputs("--merge", "a.jsonl", "<b>.jsonl")
        self.assertRegex(checked, r"fails at line 1 of <b>.jsonl\n +read, line 1 of <b>.jsonl, returned 1")
        self.assertRegex(explained, r"\n  a.jsonl:2 +write 2")
        self.assertIn("line 1 of &lt;b&gt;.jsonl", page)
        self.assertIn("; line 2 of a.jsonl", Path("minimal.edn").read_text())
        self.check("-o", "results.jsonl", "--merge", "a.jsonl", "<b>.jsonl", status=1)
        self.assertIn("line 1 of <b>.jsonl", self.linsweep("summary", "results.jsonl", status=1).stdout)

    def test_a_model_that_was_chosen_is_named(self):
        Path("h.edn").write_text(LATE_FAILURE)
        for output in self.outputs("h.edn", "--model", "auto"):
            self.assertIn("--model counter", output)
        Path("valid.edn").write_text(does(0, "add", 2) + gets(1, "read", 2))
        run = self.check("--model", "auto", "-o", "results.jsonl", *["valid.edn"] * 30)
        self.assertIn("--model auto chose counter", run.stderr)
        self.assertIn("--model auto chose counter", self.linsweep("summary", "results.jsonl").stderr)
        self.assertIn("juggle", self.explain(does(0, "juggle"), "--model", "auto", verdict="error"))


if __name__ == "__main__":
    unittest.main()
