"""--strict makes a warning an error."""

import unittest
from xml.etree import ElementTree

from support import CASES, INVALID, VALID, ProgramTest

WARNED = CASES / "empty.edn"
WHY = "1 with warnings, which --strict makes an error"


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


if __name__ == "__main__":
    unittest.main()
