"""A record whose type is `end` ends a history, in a pipe and in a file."""

import json
import subprocess
import unittest
from pathlib import Path

from histories import MARK
from support import PATIENCE, ProgramTest, parse_lines

FORMATS = {
    "edn": ("", "{{:process 0, :type :{}, :f :{}, :value {}}}\n", MARK),
    "jsonl": ("", '{{"process":0,"type":"{}","f":"{}","value":{}}}\n', '{"type":"end"}\n'),
    "csv": ("process,type,f,value\n", "0,{},{},{}\n", ",end,,\n"),
}


def history(read, suffix="edn", name=None):
    """It is valid if the read returns 1."""
    events = ("invoke", "write", 1), ("ok", "write", 1), ("invoke", "read", 0), ("ok", "read", read)
    text = "".join(FORMATS[suffix][1].format(*event) for event in events)
    return text if name is None else text.replace("{", f"{{:history {name}, ")


def verdicts(text):
    return [(result["history"], result["verdict"]) for result in parse_lines(text)]


class EndMark(ProgramTest):
    def results(self, text, *arguments, name="h.edn"):
        Path(name).write_text(text)
        return verdicts(self.check("--json", *arguments, name, status=None).stdout)

    def test_a_program_that_waits_gets_each_verdict_before_it_writes_the_next_history(self):
        for suffix, jobs in ("edn", "1"), ("jsonl", "2"), ("csv", "2"):
            with self.subTest(suffix):
                header, record, mark = FORMATS[suffix]
                child = self.start("--json", "--jobs", jobs, "-", stdin=subprocess.PIPE)
                long = history(1, suffix) * 3000
                texts = [
                    header + history(1, suffix),
                    history(2, suffix),
                    record.format("ok", "read", 1),
                    "",
                    long,
                ]
                answers = []
                for text in texts:
                    print(text + mark, end="", file=child.stdin, flush=True)
                    answers += verdicts(child.stdout.readline())
                expected = ["valid", "invalid", "error", "valid", "valid"]
                self.assertEqual(answers, [(f"-#{i}", verdict) for i, verdict in enumerate(expected)])
                self.assertEqual(child.communicate(timeout=PATIENCE)[0], "")
                self.assertEqual(child.returncode, 1)

    def test_the_last_history_needs_no_mark_and_lines_count_through_the_file(self):
        Path("h.edn").write_text(history(1) + MARK + history(2))
        first, second = parse_lines(self.check("--json", "h.edn", status=1).stdout)
        self.assertEqual(first, {"history": "h.edn#0", "verdict": "valid", "operations": 2, "objects": 1})
        self.assertEqual(
            (second["history"], second["invalid"]), ("h.edn#1", [{"key": None, "event": 3, "line": 9}])
        )
        self.assertIn("lines 8-9", self.linsweep("explain", "--device", "host", "h.edn#1", status=1).stdout)

    def test_it_works_inside_a_vector_and_among_intervals(self):
        self.assertEqual(
            self.results(f"[{history(2)}{MARK}{history(1)}{MARK}]"),
            [("h.edn#0", "invalid"), ("h.edn#1", "valid")],
        )
        interval = '{"f":"read","value":%s,"call":1,"return":2}\n{"Type":"END"}\n'
        self.assertEqual(
            self.results(interval % "null" + interval % "3", name="h.jsonl"),
            [("h.jsonl#0", "valid"), ("h.jsonl#1", "invalid")],
        )

    def test_named_histories_keep_their_names(self):
        text = (
            history(1, name=7)
            + MARK
            + history(2, name=8)
            + "{:history 8, :type :end}\n{:type :end, :history 9}"
        )
        self.assertEqual(
            self.results(text), [("h.edn#7", "valid"), ("h.edn#8", "invalid"), ("h.edn#9", "valid")]
        )

    def test_damage_stays_within_its_history(self):
        text = history(1, name=7) + "{:oops\n" + MARK + history(1, name=8)
        self.assertEqual(self.results(text), [("h.edn#7", "error"), ("h.edn#8", "valid")])
        text = history(1) + "oops\n" + history(1) * 5000 + MARK + history(2)
        self.assertEqual(self.results(text), [("h.edn#0", "error"), ("h.edn#1", "invalid")])

    def test_a_record_with_a_process_or_an_f_is_no_mark(self):
        self.assertEqual(self.results("{:process :nemesis, :type :end}\n" + history(1)), [("h.edn", "valid")])
        for record in "{:process 0, :type :end}", "{:type :end, :f :read}":
            self.assertEqual(self.results(history(1) + record), [("h.edn", "error")])

    def test_shards_and_packs_have_every_history_once(self):
        for is_named in False, True:
            with self.subTest(is_named):
                reads = [1 + (i % 7 == 0) for i in range(3000)]
                text = "".join(
                    history(read, name=i if is_named else None) + MARK for i, read in enumerate(reads)
                )
                whole = self.results(text)
                self.assertEqual(
                    whole, [(f"h.edn#{i}", ("valid", "invalid")[read - 1]) for i, read in enumerate(reads)]
                )
                shards = [self.results(text, "--shard", f"{i}/3") for i in range(3)]
                self.assertCountEqual(sum(shards, []), whole)
                self.assertEqual(all(shards), is_named)
                self.linsweep("pack", "-o", "h.lsw", "h.edn")
                self.assertEqual(verdicts(self.check("--json", "h.lsw", status=1).stdout), whole)

    def test_under_merge_it_can_only_end_a_file(self):
        interval = json.dumps({"f": "write", "value": 1, "call": 1, "return": 2}) + "\n"
        mark = FORMATS["jsonl"][2]
        Path("a.jsonl").write_text(interval + mark)
        self.assertEqual(self.results(interval + mark, "--merge", "a.jsonl", name="b.jsonl")[0][1], "valid")
        self.assertEqual(
            self.results(interval + mark + interval, "--merge", "a.jsonl", name="b.jsonl")[0][1], "error"
        )


if __name__ == "__main__":
    unittest.main()
