"""Ctrl-C and SIGTERM end a run in good order, whatever it is doing."""

import contextlib
import os
import signal
import subprocess
import unittest
from pathlib import Path

from support import PATIENCE, ProgramTest, parse_lines, wait_until


def has_children(process):
    with contextlib.suppress(OSError):  # a thread may end meanwhile
        return any(path.read_text() for path in Path(f"/proc/{process.pid}/task").glob("*/children"))


class Interrupts(ProgramTest):
    def interrupt(self, child, number=signal.SIGINT):
        os.killpg(child.pid, number)  # as a terminal does
        self.assertEqual(child.wait(PATIENCE), 3)
        self.assertIn("linsweep: interrupted", child.stderr.read())

    def test_while_searching(self):
        child = self.start("--timeout", "0", "-o", "results.jsonl", *self.hopeless())
        wait_until(Path("results.jsonl.run").exists)
        self.interrupt(child)
        self.assertEqual(Path("results.jsonl").read_text(), "")
        self.assertIn("unfinished", self.linsweep("summary", "results.jsonl", status=3).stderr)

    def test_while_waiting_for_input(self):
        child = self.start("-o", "results.jsonl", "-", stdin=subprocess.PIPE)
        wait_until(Path("results.jsonl.run").exists)
        self.interrupt(child, signal.SIGTERM)

    def test_while_nobody_reads_the_output(self):
        child = self.start("--json", self.stream(5000, bug_rate=0))
        first = child.stdout.readline()
        self.interrupt(child)
        output = first + child.stdout.read()
        self.assertTrue(output.endswith("\n"))
        self.assertLess(len(parse_lines(output)), 5000)

    def test_while_pocl_builds_a_kernel(self):
        """By the time that it runs its linker, its compiler has installed signal handlers of its own."""
        cold = os.environ | {"XDG_CACHE_HOME": Path.cwd(), "POCL_CACHE_DIR": Path.cwd()}
        valid = self.stream(5, bug_rate=0)
        child = self.start("--device", "cpu", valid, "-", stdin=subprocess.PIPE, env=cold)
        wait_until(lambda: has_children(child))
        self.interrupt(child)

    def test_bench_leaves_nothing_behind(self):
        child = self.start_program("bench", "--histories", "100000000", env=os.environ | {"TMPDIR": "."})
        wait_until(lambda: list(Path().glob("linsweep-*/*")))
        self.interrupt(child)
        self.assertEqual(list(Path().iterdir()), [])


if __name__ == "__main__":
    unittest.main()
