"""--output with --resume ends with exactly one whole line per history, whatever came before."""

import os
import resource
import shutil
import signal
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import INVALID, ON_HOST, PATIENCE, ROOT, VALID, ProgramTest, parse_lines, wait_until

RESULTS = Path("results.jsonl")
RECORD = Path("results.jsonl.run")
RESUME = ("-o", RESULTS, "--resume")


class Resume(ProgramTest):
    def test_after_kill(self):
        stream = self.stream(5000)
        expected = self.check("--json", stream, status=1).stdout
        child = self.start("--json", *RESUME, stream)
        wait_until(lambda: RESULTS.exists() and RESULTS.stat().st_size)
        self.refused("another linsweep is writing", *ON_HOST, *RESUME, stream)
        child.kill()
        child.wait()
        kept = RESULTS.read_text().count("\n")
        self.assertLess(kept, 5000)
        rest = self.check("--json", *RESUME, stream, status=1).stdout
        self.assertEqual(RESULTS.read_text(), expected)
        self.assertEqual(rest.splitlines(), expected.splitlines()[kept:])
        self.linsweep("summary", RESULTS, status=1)

    def test_from_every_kind_of_cut(self):
        paths = (INVALID, self.stream(5, bug_rate=0), VALID, VALID)
        self.check(*RESUME, *paths, status=1)
        whole = RESULTS.read_bytes()
        ends = [index + 1 for index, byte in enumerate(whole) if byte == ord("\n")]
        for cut in sorted({0, 1, *ends, *(end - 1 for end in ends), *(end - 30 for end in ends)}):
            with self.subTest(cut):
                RESULTS.write_bytes(whole[:cut])
                self.check(*RESUME, "--junit", "report.xml", *paths, status=1)
                self.assertEqual(RESULTS.read_bytes(), whole)
                suite = ElementTree.parse("report.xml").find("testsuite")
                self.assertEqual((len(suite), suite.get("failures")), (8, "1"))

    def test_after_the_disk_fills(self):
        stream = self.stream(500, bug_rate=0)
        run = self.check(
            *RESUME,
            stream,
            status=3,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        )
        self.assertIn("cannot write results.jsonl", run.stderr)
        self.assertIn("unfinished", self.linsweep("summary", RESULTS, status=3).stderr)
        self.check(*RESUME, stream)
        self.assertEqual(RESULTS.read_text(), self.check("--json", stream).stdout)

    def assert_refused(self, message, *arguments):
        before = RESULTS.read_bytes()
        self.refused(message, *ON_HOST, *RESUME, *arguments)
        self.assertEqual(RESULTS.read_bytes(), before)

    def test_other_options_are_refused(self):
        self.check(*RESUME, INVALID, status=1)
        for option in ("--model register", "--initial 0", "--nil-reads exact", "--shard 0/2"):
            self.assert_refused(f"another {option.split()[0]}", *option.split(), INVALID)
        self.check(*RESUME, "--model", "cas-register", "--jobs", "1", "--json", INVALID, status=1)

    def verdicts(self):
        return [result["verdict"] for result in parse_lines(RESULTS.read_text())]

    def test_other_limits_are_allowed_and_larger_ones_retry_what_ran_out(self):
        large = self.generate("large.edn", "keys", 1, 30000, 2, 0, 0, 1)
        paths = (VALID, large, VALID, large, VALID)
        self.check(*RESUME, "--memory", "2M", *paths, status=2)
        lines = RESULTS.read_text().splitlines(keepends=True)
        RESULTS.write_text("".join(lines[:4]) + lines[4][:9])
        run = self.check(*RESUME, "--memory", "1M", "--timeout", "0", *paths, status=2)
        self.assertIn("; 4 from the earlier run (", run.stderr)
        RESULTS.write_text("".join(lines[:4]) + lines[4][:9])
        run = self.check(*RESUME, "--junit", "report.xml", *paths)
        self.assertIn("5 valid; 2 from the earlier run; 2 unknown ones checked again", run.stderr)
        self.assertEqual(RESULTS.read_text(), self.check("--json", *paths).stdout)
        self.assertEqual(len(ElementTree.parse("report.xml").find("testsuite")), 5)
        self.linsweep("summary", RESULTS)

    def test_an_interrupted_retry_loses_nothing(self):
        *tune, hopeless = self.hopeless()
        paths = (self.generate("easier.edn", "keys", 1, 30000, 2, 0, 0, 1), hopeless, VALID)
        self.check(*RESUME, *tune, "--memory", "2M", "--timeout", "0.1", *paths, status=2)
        self.assertEqual(self.verdicts(), ["unknown", "unknown", "valid"])
        child = self.start(*RESUME, *tune, "--json", "--timeout", "0", *paths)
        self.assertIn('"valid"', child.stdout.readline())
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(PATIENCE), 3)
        self.assertEqual(self.verdicts(), ["valid", "unknown", "valid"])
        self.check(*RESUME, "--timeout", "0", *paths)
        self.assertEqual(self.verdicts(), ["valid"] * 3)

    def test_a_run_of_the_release_resumes_with_other_limits(self):
        for path in (ROOT / "tests/release/fixtures").glob("*.*"):
            os.utime(shutil.copy(path, "."), (1_700_000_000, 1_700_000_000))
        limits = ("--timeout", "5", "--memory", "1G")
        self.check("-o", "interrupted.jsonl", "--resume", *limits, "histories.lsw", status=1)
        self.assertNotIn("unfinished", self.linsweep("summary", "interrupted.jsonl", status=1).stderr)

    def test_other_inputs_are_refused(self):
        shutil.copy(VALID, "a.edn")
        self.check(*RESUME, "a.edn")
        self.assert_refused("other inputs", "a.edn", VALID)
        shutil.copy(INVALID, "a.edn")
        self.assert_refused("they have changed", "a.edn")

    def test_a_folder_may_grow_only_at_its_end(self):
        Path("runs").mkdir()
        shutil.copy(VALID, "runs/b.edn")
        self.check(*RESUME, "runs")
        shutil.copy(VALID, "runs/c.edn")
        self.check(*RESUME, "runs")
        self.assertEqual(RESULTS.read_text().count("\n"), 2)
        shutil.copy(INVALID, "runs/a.edn")
        self.assert_refused("no longer starts with", "runs")
        Path("runs/a.edn").unlink()
        Path("runs/c.edn").unlink()
        self.assert_refused("no longer starts with", "runs")

    def test_an_edit_inside_a_folder_is_refused(self):
        Path("runs").mkdir()
        shutil.copy(VALID, "runs/a.edn")
        self.check(*RESUME, "runs")
        shutil.copy(INVALID, "runs/a.edn")
        os.utime(RESULTS, (0, 0))  # the clock may not have ticked
        self.assert_refused("has changed since it was checked", "runs")

    def test_damage_is_named(self):
        self.check(*RESUME, VALID)
        RESULTS.write_text("nonsense\n")
        self.assert_refused("results.jsonl: line 1 is not a result", VALID)
        for record, message in (('{"version": 2}', "newer linsweep"), ('{"version": 1', "is damaged")):
            RECORD.write_text(record)
            self.assert_refused(message, VALID)
        RECORD.unlink()
        self.assert_refused("no run record", VALID)


if __name__ == "__main__":
    unittest.main()
