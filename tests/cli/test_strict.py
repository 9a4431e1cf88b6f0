"""--strict makes a warning an error."""

import os
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import CASES, INVALID, LINSWEEP, ROOT, VALID, ProgramTest

WARNED = CASES / "empty.edn"
WHY = "1 with warnings, which --strict makes an error"

# Runs a job of one task at once, and notes its exit status.
SBATCH = """#!/bin/sh
while [ "$2" != --as-share ] && [ "$2" != --as-summary ]; do shift; done
SLURM_ARRAY_TASK_ID=0 "$@" >&2
echo $? >>statuses
"""


class Strict(ProgramTest):
    def test_a_warning_ranks_after_invalid_and_before_unknown(self):
        self.assertNotIn("--strict", self.check(WARNED).stderr)
        self.check("--strict", VALID)
        self.check("--strict", WARNED, INVALID, status=1)
        self.check("--strict", "--timeout", "0.2", WARNED, *self.hopeless(), status=3)
        self.assertIn(WHY, self.check("--strict", "--json", WARNED, status=3).stderr)

    def test_among_histories_that_are_not_listed(self):
        run = self.check("--strict", *[VALID] * 40, WARNED, status=3)
        self.assertEqual(run.stdout, "")
        self.assertIn(WHY, run.stderr)

    def test_earlier_results_and_the_other_commands(self):
        self.check("-o", "results.jsonl", VALID, WARNED)
        for command in (
            ("check", "--device", "host", "-o", "results.jsonl", "--resume", VALID, WARNED),
            ("summary", "results.jsonl"),
            ("explain", "--device", "host", WARNED),
        ):
            with self.subTest(command[0]):
                self.linsweep(*command, "--junit", "report.xml")
                self.assertEqual(ElementTree.parse("report.xml").find("testsuite").get("errors"), "0")
                run = self.linsweep(*command, "--strict", "--junit", "report.xml", status=3)
                self.assertRegex(run.stderr, rf"the history is empty\n.*{WHY}")
                suite = ElementTree.parse("report.xml").find("testsuite")
                self.assertEqual(suite.get("errors"), "1")
                self.assertIn("the history is empty", suite.findtext("testcase/error[@type='warning']"))

    def test_under_slurm_only_the_summary_fails(self):
        Path("sbatch").write_text(SBATCH)
        Path("sbatch").chmod(0o755)
        environment = os.environ | {"PATH": f"{Path.cwd()}:{os.environ['PATH']}", "LINSWEEP": str(LINSWEEP)}
        script = ROOT / "packaging/linsweep-slurm"
        self.execute(script, 1, "results", "--strict", "--device", "host", WARNED, env=environment)
        self.assertEqual(Path("statuses").read_text().split(), ["0", "3"])
        self.assertIn("under --strict", Path("results/summary.html").read_text())


if __name__ == "__main__":
    unittest.main()
