"""Follows the history of a real Redis primary and its replica while their clients run."""

import sys
import unittest
from pathlib import Path

from histories import MARK
from support import PATIENCE, ROOT, ProgramTest

sys.path.append(str(ROOT / "tests" / "recorders"))
from recording import History  # noqa: E402
from redis_replica import cluster, read_behind_a_write, run_clients  # noqa: E402


class Redis(ProgramTest):
    def follow_clients(self, role):
        """The checker starts before the file exists. Returns it, the history, and what the last read gave."""
        checker = self.start("--follow", "redis.edn")
        history = History(self.enterContext(Path("redis.edn").open("w")))  # noqa: SIM115
        with cluster() as servers:
            run_clients(history, servers, getattr(servers, role))
            return checker, history, read_behind_a_write(history, servers, getattr(servers, role))

    def test_reads_from_the_primary_are_valid(self):
        checker, history, value = self.follow_clients("primary")
        operations = len(history.lines) // 2
        history.add(MARK)
        output, _ = checker.communicate(timeout=PATIENCE)
        self.assertEqual((value, checker.returncode), (-2, 0))
        self.assertEqual(output, f"valid    redis.edn: {operations:,} operations on 3 objects\n")

    def test_a_stale_read_from_the_replica_is_reported_though_nothing_follows_it(self):
        checker, history, value = self.follow_clients("replica")
        output, _ = checker.communicate(timeout=PATIENCE)
        last = len(history.lines)
        self.assertEqual((value, checker.returncode), (-1, 1))
        self.assertIn(
            f"read by process 1, lines {last - 1}-{last}, returned -1, but only -2 was possible", output
        )


if __name__ == "__main__":
    unittest.main()
