"""What random histories seldom ask of the depth-first search, and its use for a user's model."""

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


def whole(process, f, argument, result):
    return (process, "invoke", f, argument), (process, "ok", f, result)


def write(name, *events):
    Path(name).write_text(
        "".join("{{:process {}, :type :{}, :f :{}, :value {}}}\n".format(*e) for e in events)
    )
    return name


def steps(name, totals):
    """One after another, each from a process of its own."""
    calls = [("step", total) for total in totals] + [("check", totals[0])]
    return write(name, *(event for i, (f, total) in enumerate(calls) for event in whole(i, f, "nil", total)))


class DeadEnds(ProgramTest):
    def test_a_position_is_tried_again_with_a_crashed_write_unspent(self):
        """The first guess orders the two writes wrongly, and mends that with a write that it needs later."""
        (call_1, return_1), (call_2, return_2) = whole(1, "write", 1, 1), whole(2, "write", 2, 2)
        later = (*whole(1, "read", "nil", 1), *whole(1, "write", 3, 3), *whole(1, "read", "nil", 1))
        path = write("h.edn", (0, "invoke", "write", 1), call_1, call_2, return_1, return_2, *later)
        for more in ("", ",no-lookahead"):
            self.check(
                "--verify", "--tune", "no-dense,no-monitors,no-sweeps,no-ordering" + more, path, status=0
            )


class PastTheSlots(ProgramTest):
    """Under the weaker conditions a user's model is not limited to 256 open operations."""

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
