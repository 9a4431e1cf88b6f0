"""What --verify reports of invalid verdicts, and the event that is blamed under quiescent consistency."""

import re
import unittest
from pathlib import Path

from support import INVALID, ProgramTest, parse_lines


def save(*events):
    lines = [
        f"{{:process {who}, :type :{kind}, :f :{f}, :value {value}}}\n" for who, kind, f, value in events
    ]
    Path("h.edn").write_text("".join(lines))
    return "h.edn"


def alone(process, f, value, ending="ok"):
    return [(process, "invoke", f, value), (process, ending, f, value)]


class Verify(ProgramTest):
    def counts(self, *arguments):
        """How many the summary says were confirmed, how many were too large, and the results."""
        run = self.check("-o", "results.jsonl", *arguments, status=1)
        said = [re.search(words, run.stderr) for words in (r"confirmed (\d+)", r"(\d+) \w+ too large to")]
        return *(int(match[1]) if match else 0 for match in said), parse_lines(
            Path("results.jsonl").read_text()
        )

    def wide(self):
        """No add can be dropped from the counterexample, and a plain search must try every subset."""
        adds = [(process, "add", 2) for process in range(40)]
        return save(
            *((process, "invoke", f, value) for process, f, value in adds),
            *alone(40, "read", 41),
            *((process, "ok", f, value) for process, f, value in adds),
        )

    def test_every_failure_of_a_stream_is_confirmed(self):
        stream = self.stream(200)
        self.linsweep("pack", "-o", "stream.lsw", stream)
        for path in stream, "stream.lsw":
            confirmed, unconfirmed, results = self.counts("--verify", path)
            failures = sum(len(result.get("invalid", [])) for result in results)
            self.assertGreater(failures, 20)
            self.assertEqual((confirmed, unconfirmed), (failures, 0))

    def test_nothing_is_confirmed_unasked(self):
        self.assertEqual(self.counts(INVALID)[:2], (0, 0))

    def test_a_counterexample_that_is_too_large_is_counted(self):
        confirmed, unconfirmed, results = self.counts("--verify", "-m", "counter", self.wide())
        self.assertEqual((confirmed, unconfirmed, results[0]["verdict"]), (0, 1, "invalid"))
        self.assertIn("too large for --verify", results[0]["warnings"][0])

    def test_explain_confirms_too(self):
        for options, is_said in ((), False), (("--verify",), True):
            run = self.linsweep(
                "explain", "--device", "host", "-m", "counter", *options, self.wide(), status=1
            )
            self.assertEqual("too large for --verify" in run.stdout + run.stderr, is_said)


class Quiescent(ProgramTest):
    def line(self, *events):
        run = self.check("--json", "-m", "counter", "--condition", "quiescent", save(*events), status=1)
        return parse_lines(run.stdout)[0]["invalid"][0]["line"]

    def test_the_first_wrong_period_is_blamed(self):
        self.assertEqual(self.line(*alone(0, "add", 2), *alone(1, "read", 0), *alone(1, "read", 1)), 4)

    def test_a_failure_that_ends_the_period_is_not_blamed(self):
        self.assertEqual(self.line((0, "invoke", "add", 2), *alone(1, "read", 5), (0, "fail", "add", 2)), 3)

    def test_a_crash_does_not_move_the_blame_to_the_end(self):
        self.assertEqual(
            self.line(*alone(0, "add", 2, "info"), *alone(1, "read", 5), *alone(1, "read", 0) * 3), 4
        )


if __name__ == "__main__":
    unittest.main()
