"""What check prints, where, and how it exits."""

import contextlib
import json
import os
import pty
import shutil
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import CASES, INVALID, MALFORMED, PATIENCE, VALID, ProgramTest, parse_lines


class Output(ProgramTest):
    def test_exit_status_ranks_invalid_then_error_then_unknown(self):
        unknown = ("--timeout", "0.2", *self.hopeless())
        self.check(VALID, status=0)
        run = self.check(VALID, *unknown, status=2)
        self.assertRegex(
            run.stdout, r"unknown  hopeless.edn: key 0 ran out of time at line \d+, with \d+ open"
        )
        self.check(MALFORMED, *unknown, status=3)
        self.check(MALFORMED, "absent.edn", INVALID, status=1)

    def test_few_histories_are_all_listed(self):
        run = self.check(VALID, INVALID, MALFORMED, status=1)
        lines = [line for line in run.stdout.splitlines() if not line.startswith(" ")]
        self.assertEqual([line.split()[0] for line in lines], ["valid", "invalid", "error"])
        self.assertRegex(lines[1], r"two-keys.edn: key 7 fails at line \d+$")
        self.assertIn("error-no-invocation.edn: line 3: ", lines[2])
        self.assertRegex(run.stderr, r"3 histories, \d+ operations: 1 valid, 1 invalid, 1 error.* on .*host")
        self.assertNotIn("\033", run.stdout + run.stderr)

    def test_of_many_only_failures_are_listed(self):
        stream = self.stream(200)
        results = parse_lines(self.check("--json", stream, status=1).stdout)
        for flags, verdicts in (([], ["invalid"]), (["--verbose"], ["valid", "invalid"])):
            lines = self.check(*flags, stream, status=1).stdout.splitlines()
            self.assertEqual(
                [line.split()[1] for line in lines if not line.startswith(" ")],
                [result["history"] + ":" for result in results if result["verdict"] in verdicts],
            )

    def test_warnings_go_to_standard_error_and_are_capped(self):
        run = self.check(*[CASES / "empty.edn"] * 30)
        self.assertEqual(run.stdout, "")
        self.assertEqual(run.stderr.count("warning: "), 10)
        self.assertIn("20 more warnings", run.stderr)

    def test_output_file_has_the_json_lines(self):
        self.check("-o", "results.jsonl", VALID, INVALID, MALFORMED, status=1)
        expected = self.check("--json", VALID, INVALID, MALFORMED, status=1).stdout
        self.assertEqual(Path("results.jsonl").read_text(), expected)

    def test_stats(self):
        stream = self.stream(50, bug_rate=0)
        self.assertRegex(self.check("--stats", stream).stderr, r"reading +\d+\.\d+")
        stats = json.loads(self.check("--stats", "--json", stream).stderr.splitlines()[-1])
        self.assertEqual((stats["histories"], stats["operations"]), (50, 1000))
        self.assertEqual(sum(stats["settled"].values()), 50)

    def test_the_closing_line_counts_what_verify_confirmed(self):
        run = self.check("--verify", VALID, INVALID, INVALID, status=1)
        self.assertIn("; --verify confirmed 2 invalid objects (", run.stderr)
        self.assertNotIn("confirmed", self.check(INVALID, status=1).stderr)

    def test_junit(self):
        unknown = ("--timeout", "0.2", *self.hopeless())
        self.check("--junit", "report.xml", VALID, INVALID, MALFORMED, *unknown, status=1)
        suite = ElementTree.parse("report.xml").find("testsuite")
        self.assertEqual([suite.get(name) for name in ("tests", "failures", "errors")], ["4", "1", "2"])
        self.assertEqual(
            [[(child.tag, child.get("type")) for child in case if child.get("type")] for case in suite],
            [[], [("failure", "invalid")], [("error", "error")], [("error", "unknown")]],
        )

    def test_names_stay_text(self):
        name = os.fsdecode(b'<b>&"\x1b[2J\n\xff.edn')
        shutil.copy(INVALID, name)
        run = self.check("--junit", "report.xml", "-o", "results.jsonl", name, status=1)
        self.assertIn('<b>&"\\u001b[2J\\n\\xff.edn', run.stdout)
        self.assertEqual(json.loads(Path("results.jsonl").read_text())["history"], '<b>&"\x1b[2J\n\\xff.edn')
        case = ElementTree.parse("report.xml").find("testsuite/testcase")
        self.assertEqual(case.get("name"), '<b>&"\\u001b[2J\n\\xff.edn')
        self.check("--resume", "-o", "results.jsonl", name, status=1)

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "w") as full:
            self.assertIn("No space left", self.check(VALID, stdout=full, status=3).stderr)
            self.linsweep("models", stdout=full, status=3)
        for option in ("-o", "--junit"):
            self.assertIn("cannot write /dev/full", self.check(option, "/dev/full", VALID, status=3).stderr)

    def test_a_closed_pipe_is_an_error(self):
        reading, writing = os.pipe()
        os.close(reading)
        with open(writing, "w") as pipe:
            run = self.check("--json", "--junit", "report.xml", VALID, stdout=pipe, status=3)
        self.assertIn("Broken pipe", run.stderr)
        self.assertEqual(ElementTree.parse("report.xml").find("testsuite").get("errors"), "1")

    def test_a_terminal_gets_colour_and_a_progress_bar(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
        child = self.start(
            INVALID, "-", stdin=subprocess.PIPE, stdout=terminal, stderr=terminal, env=environment
        )
        os.close(terminal)
        shown = b""
        while b"/s " not in shown:
            shown += os.read(screen, 4096)
        child.communicate(VALID.read_text(), timeout=PATIENCE)
        with contextlib.suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        self.assertIn(b"\033[1;31minvalid\033[0m", shown)
        self.assertRegex(shown.rsplit(b"\r\033[K", 1)[1], rb"2 histories, \d+ operations")


if __name__ == "__main__":
    unittest.main()
