"""linsweep triage, check --explain and --fail-fast."""

import json
import os
import shutil
import tarfile
import unittest
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from scripts import TriageTest
from support import BUILD, CASES, INVALID, MALFORMED, ROOT, VALID, parse_lines

STALE, GARBAGE, FINE = "write 1; write 2; read -> 1", "write 1; read -> 2", "write 1; read -> 1"


class Triage(TriageTest):
    def assert_commands_work(self, *arguments):
        """Each explains a failure of its kind."""
        groups = self.triage(*arguments)
        self.assertTrue(groups)
        environment = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"}
        for kind, group in groups.items():
            run = self.execute("bash", "-c", group["command"], status=1, env=environment)
            self.assertIn(f"kind: {kind}:", run.stdout, group["command"])
            self.assertIn(group["sentence"], run.stdout)

    def test_counts_and_the_smallest_example(self):
        path = self.write([f"{FINE}; {STALE}", FINE, GARBAGE, STALE, f"{STALE}; {FINE}"])
        groups = self.triage(path)
        self.assertEqual(
            [(kind, group["count"], group["example"]) for kind, group in groups.items()],
            [("stale-read", 3, "h.edn#3"), ("never-written", 1, "h.edn#2")],
        )
        run = self.linsweep("triage", path, status=1)
        self.assertRegex(
            run.stdout, r"^stale-read: 3 failures; .*\n  smallest: h.edn#3 \(3 of 3 operations\)\n"
        )
        self.assertIn("  explain:  linsweep explain 'h.edn#3'\n", run.stdout)
        self.assertNotIn("h.edn#4", run.stdout)
        self.assertIn("5 histories, 17 operations: 1 valid, 4 invalid", run.stderr)
        self.assertIn("h.edn#4: read by process", self.linsweep("triage", "-v", path, status=1).stdout)

    def test_each_failing_key_counts(self):
        keyed = "write [1 1]; read [1 nil] -> [1 2]; write [:a 1]; read [:a nil] -> [:a 3]"
        group = self.triage(self.write([keyed]))["never-written"]
        self.assertEqual((group["count"], group["histories"]), (2, 1))

    def test_exit_status_is_that_of_check(self):
        self.assertEqual(self.linsweep("triage", VALID).stdout, "")
        run = self.linsweep("triage", "--json", VALID, MALFORMED, status=3)
        self.assertEqual((run.stdout, run.stderr.split()[0]), ("", "error"))
        self.assertIn(
            "2 more histories are", self.linsweep("triage", *[MALFORMED] * 12, INVALID, status=1).stderr
        )
        run = self.linsweep("triage", "--device", "host", "--timeout", 0.05, *self.hopeless(), status=2)
        self.assertIn("ran out of time", run.stderr)
        self.assertIn(
            "warning", self.linsweep("triage", "--json", "--strict", CASES / "empty.edn", status=3).stderr
        )
        self.refused("no model", "triage", "-m", "absent", VALID)

    def test_faults(self):
        scripts = [
            f"@start-partition; @kill; @start; {STALE}",
            f"@start-partition; @kill; {STALE}",
            f"@start-partition; @stop-partition; {STALE}",
            STALE,
        ]
        group = self.triage(self.write(scripts))["stale-read"]
        self.assertEqual((group["faults"], group["without_fault"]), ({"partition": 2, "kill": 1}, 1))
        text = self.linsweep("triage", "h.edn", status=1).stdout
        self.assertIn("2 during partition, 1 during kill, 1 with none active, of the 3 with a nemesis", text)

    def test_the_command_explains_the_example_wherever_that_is(self):
        Path("runs").mkdir()
        self.write([STALE], "runs/it's $HOME.edn")
        self.write([GARBAGE], "runs/line\nbreak.edn")
        self.write(['write ["-k \'" 1]; read ["-k \'" nil] -> ["-k \'" 2]; write ["-k \'" 2]'], "-dash.edn")
        self.assert_commands_work("--initial", '"a b"', "runs", "--", "-dash.edn")
        with tarfile.open("runs.tar.gz", "w:gz") as archive:
            archive.add("runs")
        self.assert_commands_work("runs.tar.gz")
        self.linsweep("pack", "-o", "a.lsw", "runs")
        self.linsweep("pack", "-o", "b.lsw", "./-dash.edn")
        shutil.rmtree("runs")
        os.remove("-dash.edn")
        self.assert_commands_work("a.lsw")
        self.assert_commands_work("a.lsw", "b.lsw")
        self.check("-o", "r.jsonl", "a.lsw", "b.lsw", status=1)
        self.assert_commands_work("r.jsonl")

    def test_merged_files_with_other_field_names(self):
        rows = [("write", 1), ("write", 2), ("read", 1)]
        for i, (f, value) in enumerate(rows):
            row = {"process": i, "what": f, "v": value, "call": 2 * i, "return": 2 * i + 1}
            Path(f"{i}.jsonl").write_text(json.dumps(row) + "\n")
        arguments = ("--merge", "--field", "f=what", "--field", "value=v", "0.jsonl", "1.jsonl", "2.jsonl")
        self.assert_commands_work(*arguments)
        self.check("-o", "out", *arguments, status=1)
        self.assert_commands_work("out")

    def test_it_follows_a_sharded_run(self):
        options = ("-m", "fifo-queue")
        planted = self.plant("all.lsw", *options, "--histories", 1500, "--bug-rate", 0.1, "--plant", "any")
        whole = self.triage(*options, "all.lsw")
        self.assertEqual({kind: group["count"] for kind, group in whole.items()}, Counter(planted.values()))
        Path("results").mkdir()
        for shard, more in enumerate(((), ("--explain", "all"), ("--explain", 3))):
            self.check(
                *options,
                *more,
                "--shard",
                f"{shard}/3",
                "-o",
                f"results/{shard}.jsonl",
                "all.lsw",
                status=None,
            )
        for paths in (["results"], sorted(Path("results").iterdir())):
            self.assertEqual(self.counts(*paths), Counter(planted.values()))
        self.assertIn(
            "share 2/3 is missing",
            self.linsweep("triage", "results/0.jsonl", "results/1.jsonl", status=1).stderr,
        )
        self.refused("--output is for histories", "triage", "-o", "out.jsonl", "results")
        os.chdir("results")
        self.assertEqual(self.counts("."), Counter(planted.values()))
        self.assert_commands_work(".")

    def test_histories_beside_results_are_not_passed_over(self):
        Path("both").mkdir()
        self.check("-o", "both/r.jsonl", VALID)
        shutil.copy(INVALID, "both")
        self.assertEqual(self.counts("both"), {"stale-read": 1})

    def test_a_history_whose_records_have_a_verdict_is_checked(self):
        records = (
            {"history": "a", "verdict": "valid", "process": 0, "type": kind, "f": "read", "value": 2}
            for kind in ("invoke", "ok")
        )
        Path("h.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        self.assertEqual(self.counts("h.jsonl"), {"never-written": 1})
        self.check("-o", "r.jsonl", MALFORMED, INVALID, status=1)
        self.assertEqual(self.counts("r.jsonl"), {"stale-read": 1})

    def test_results_whose_histories_are_gone_or_changed(self):
        path = self.write([STALE, GARBAGE])
        self.check("-o", "plain.jsonl", path, status=1)
        self.check("-o", "kinds.jsonl", "--explain", "all", path, status=1)
        self.write([STALE, FINE])
        self.assertEqual(self.counts("plain.jsonl"), {"stale-read": 1, "unclassified": 1})
        os.remove(path)
        self.assertIn("2 failures have no kind", self.linsweep("triage", "plain.jsonl", status=1).stderr)
        self.assertEqual(self.counts("kinds.jsonl"), {"stale-read": 1, "never-written": 1})

    def test_a_record_that_names_no_paths(self):
        self.check("-m", "stack", "-o", "r.jsonl", self.write(["push 1; pop -> nil"]), status=1)
        record = json.loads(Path("r.jsonl.run").read_text())
        released = json.loads((ROOT / "tests/release/fixtures/finished.jsonl.run").read_text())
        Path("r.jsonl.run").write_text(json.dumps({field: record[field] for field in released}))
        self.assertEqual(self.counts("r.jsonl"), {"false-empty": 1})

    def test_standard_input(self):
        path = self.write(["enqueue 1; dequeue -> nil"])
        self.assertEqual(
            self.counts("-m", "fifo-queue", "-", input=Path(path).read_text()), {"false-empty": 1}
        )
        lines = self.check("--json", "-m", "fifo-queue", path, status=1).stdout
        self.assertEqual(self.counts("-m", "fifo-queue", "-", input=lines), {"false-empty": 1})
        lines = json.dumps(json.loads(lines), sort_keys=True)
        self.assertEqual(self.counts("-m", "fifo-queue", "-", input=lines), {"false-empty": 1})

    def test_it_resumes_a_check(self):
        path = self.write([STALE, GARBAGE, STALE])
        self.check("--fail-fast", "-o", "r.jsonl", path, status=1)
        self.assertEqual(
            self.counts("--resume", "-o", "r.jsonl", path), {"stale-read": 2, "never-written": 1}
        )
        self.assertEqual(len(Path("r.jsonl").read_text().splitlines()), 3)


class Explain(TriageTest):
    def test_so_many_failures_and_no_more(self):
        self.plant("h.lsw", "--histories", 3000, "--operations", 20, "--bug-rate", 0.1, "--plant", "any")
        plain = self.check("--json", "h.lsw", status=1).stdout.splitlines()
        self.assertNotIn('"kind"', "".join(plain))
        for count in (0, 7, 200):
            lines = self.check("--json", "-j", 4, "--explain", count, "h.lsw", status=1).stdout.splitlines()
            changed = [new for new, old in zip(lines, plain, strict=True) if new != old]
            self.assertEqual(changed, [line for line in lines if '"invalid"' in line][:count])
            self.assertTrue(all(json.loads(line)["invalid"][0]["sentence"] for line in changed))
        self.refused("takes a count or all", "check", "--explain", "some", "h.lsw")

    def test_every_output_has_the_kind_and_the_sentence(self):
        path = self.write([f"@kill; {STALE}"] * 8)
        text = self.check("--explain", "all", "-o", "r.jsonl", "--junit", "r.xml", path, status=1).stdout
        self.assertEqual(text.count("hint: "), 5)
        merged = self.linsweep("summary", "--junit", "merged.xml", "r.jsonl", status=1).stdout
        reports = [
            [e.text for e in ElementTree.parse(name).iter("failure")] for name in ("r.xml", "merged.xml")
        ]
        for i, line in enumerate(parse_lines(Path("r.jsonl").read_text())):
            (finding,) = line["invalid"]
            self.assertEqual(
                (finding["kind"], finding["faults"], finding["size"]), ("stale-read", ["kill"], 3)
            )
            for output in (text, merged, reports[0][i], reports[1][i]):
                self.assertIn(f"stale-read: {finding['sentence']} (during kill)\n", output)
        self.assertEqual(i, 7)


class FailFast(TriageTest):
    def test_it_stops_at_the_first_in_input_order(self):
        planted = self.plant("h.lsw", "--histories", 5000, "--bug-rate", 0.002, "--plant", "any")
        first = min(map(int, planted))
        run = self.check("--fail-fast", "-o", "r.jsonl", "--junit", "r.xml", "h.lsw", status=1)
        self.assertEqual(run.stdout.count("invalid"), 1)
        self.assertRegex(run.stderr, rf"incomplete: {first + 1:,} histories, .*: {first:,} valid, 1 invalid")
        self.assertIn("(the run)", Path("r.xml").read_text())
        self.assertIn("is unfinished", self.linsweep("summary", "r.jsonl", status=1).stderr)
        self.assertIn(
            f"{len(planted)} invalid", self.check("--resume", "-o", "r.jsonl", "h.lsw", status=1).stderr
        )

    def test_only_an_invalid_history_stops_it(self):
        self.assertIn("1 valid, 1 error", self.check("--fail-fast", MALFORMED, VALID, status=3).stderr)
        self.assertNotIn("incomplete", self.check("--fail-fast", VALID, INVALID, status=1).stderr)

    def test_abbreviations_keep_their_meaning(self):
        self.check("--fo", "edn", "--fail", "observe", CASES / "wrongly-refused-cas.edn", status=1)


if __name__ == "__main__":
    unittest.main()
