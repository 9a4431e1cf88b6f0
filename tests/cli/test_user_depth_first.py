"""Under the weaker conditions a user's model is not limited to 256 open operations."""

import json
import unittest
from pathlib import Path

from support import ProgramTest

# A step adds one or two, and returns the new total. A check only reads.
MODEL = """
#pragma linsweep operations step check
#pragma linsweep read-only check
#define MODEL_CHOICES(step) 2U

static StepResult model_step(Step step) {
    if (step.action.f == OP_STEP)
        step.state[0] += 1 + step.choice;
    return done_if(returned(step, 0, step.state[0]));
}
"""
COUNT = 270


def steps(name, totals):
    """One after another, each from a process of its own."""
    calls = [("step", total) for total in totals] + [("check", totals[0])]
    events = (
        f"{{:process {process}, :type :{kind}, :f :{f}, :value {value}}}\n"
        for process, (f, total) in enumerate(calls)
        for kind, value in (("invoke", "nil"), ("ok", total))
    )
    Path(name).write_text("".join(events))
    return name


class PastTheSlots(ProgramTest):
    def result(self, condition, path, *options, status):
        arguments = ("--json", "--device", "cpu", "--model", "steps.cl", "--condition", condition)
        return json.loads(self.linsweep("check", *arguments, *options, path, status=status).stdout)

    def test_both_verdicts(self):
        Path("steps.cl").write_text(MODEL)
        totals = [3 * i // 2 for i in range(1, COUNT + 1)]
        valid, invalid = steps("valid.edn", totals), steps("invalid.edn", [*totals[:5], *totals[7:]])
        for condition in ("serializable", "sequential"):
            with self.subTest(condition):
                self.assertEqual(self.result(condition, valid, "--verify", status=0)["verdict"], "valid")
                self.assertEqual(self.result(condition, invalid, status=1)["verdict"], "invalid")
                alone = self.result(condition, valid, "--tune", "no-depth-first", status=2)
                self.assertEqual(alone["unknown"][0]["reason"], "limit")


if __name__ == "__main__":
    unittest.main()
