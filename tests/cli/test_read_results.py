"""#pragma linsweep read-only-if: it changes no verdict, shrinks the search, and is an error if false."""

import json
import random
import unittest
from pathlib import Path

from support import ROOT, ProgramTest, parse_lines

MODEL = ROOT / "examples" / "versioned_register.cl"
HISTORY = MODEL.with_suffix(".edn")
DECLARATION = "#pragma linsweep read-only-if put false\n"
NEVER = 10**9

COIN = """
#pragma linsweep operations toss
#pragma linsweep read-only toss
static StepResult model_step(Step step) { return done_if(returned(step, 0, step.choice)); }
#define MODEL_CHOICES(step) 2U
"""


def step(state, f, argument):
    """The versioned register, as the next state and the result."""
    if f == "get":
        return state, list(state)
    return ((state[0] + 1, argument[1]), True) if argument[0] == state[0] else (state, False)


def simulate(rng, count, clients, crash_rate):
    """A valid history of clients that race to replace the latest version that any of them has seen."""
    operations, working, state, known, now = [], {}, (0, None), 0, 0
    while len(operations) < count or working:
        client = rng.randrange(clients)
        operation = working.get(client)
        now += 1
        if not operation and len(operations) < count:
            argument = [known, rng.randrange(1000)] if rng.random() < 0.8 else None
            operations.append({"f": "put" if argument else "get", "input": argument, "call": now})
            operations[-1]["process"] = client
            working[client] = operations[-1]
        elif operation and "output" not in operation:
            state, operation["output"] = step(state, operation["f"], operation["input"])
        elif operation:
            operation["return"] = None if rng.random() < crash_rate else now
            known = state[0]
            del working[client]
    return operations


def is_linearizable(operations, state=(0, None)):
    """Tries every order."""
    first_return = min((op["return"] or NEVER for op in operations), default=NEVER)
    for op in operations:
        after, result = step(state, op["f"], op["input"])
        possible = op["call"] < first_return and (not op["return"] or result == op["output"])
        if possible and is_linearizable([other for other in operations if other is not op], after):
            return True
    return first_return == NEVER


def write(histories):
    records = (op | {"history": i} for i, history in enumerate(histories) for op in history)
    Path("h.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return "h.jsonl"


def declaring(line):
    Path("mine.cl").write_text(MODEL.read_text().replace(DECLARATION, f"#pragma linsweep {line}\n"))
    return "mine.cl"


class ReadResults(ProgramTest):
    def check_with(self, model, *arguments, **how):
        return self.linsweep("check", "--device", "cpu", "--json", "--model", model, *arguments, **how)

    def verdicts(self, model, *arguments):
        return [r["verdict"] for r in parse_lines(self.check_with(model, *arguments, status=None).stdout)]

    def test_near_misses_get_the_verdicts_of_an_exhaustive_search(self):
        rng = random.Random(1)
        histories = [simulate(rng, 8, 4, 0.15) for _ in range(400)]
        for history in histories:
            op = rng.choice(history)
            op["output"] = not op["output"] if op["f"] == "put" else rng.choice([op["output"], [0, None]])
        expected = ["valid" if is_linearizable(history) else "invalid" for history in histories]
        self.assertGreater(min(expected.count("valid"), expected.count("invalid")), 50)
        path = write(histories)
        self.assertEqual(self.verdicts(MODEL, "--verify", path), expected)
        for tune in ("only-sweeps,no-narrow", "tiny", "no-eager", "no-unobserved"):
            self.assertEqual(self.verdicts(MODEL, "--tune", tune, path), expected, tune)
        for condition in ("quiescent", "sequential", "serializable"):
            heeded, ignored = (
                self.verdicts(MODEL, "--condition", condition, *flags, path)
                for flags in ((), ("--tune", "no-unobserved"))
            )
            self.assertEqual(heeded, ignored, condition)

    def test_it_shrinks_the_search(self):
        path = write([simulate(random.Random(1), 200, 12, 0)])
        runs = (
            self.check_with(MODEL, "--stats", "--tune", f"only-sweeps,no-narrow{off}", path)
            for off in ("", ",no-unobserved")
        )
        heeded, ignored = (json.loads(run.stderr.splitlines()[-1])["configurations"] for run in runs)
        self.assertLess(10 * heeded, ignored)

    def test_a_false_declaration_is_an_error(self):
        long = write([simulate(random.Random(2), 300, 10, 0.02)])
        for path in (HISTORY, long):
            run = self.check_with(declaring("read-only-if :put [_]"), path, status=3)
            message = json.loads(run.stdout)["error"]["message"]
            self.assertRegex(
                message, r":put .* -> true changes the state, but is declared read-only \(mine.cl:"
            )
        for condition in ("quiescent", "sequential", "serializable"):
            self.assertNotEqual(self.verdicts("mine.cl", "--condition", condition, HISTORY), ["invalid"])
        self.check_with("mine.cl", "--tune", "no-unobserved", HISTORY)

    def test_a_read_may_not_take_substeps(self):
        source = MODEL.read_text().replace(
            "#pragma linsweep state", "#pragma linsweep progress 1\n#pragma linsweep state"
        )
        for waits, status in (("word_of(output_value(step)) == TRUE", 0), ("true", 3)):
            first_step = (
                f"if ({waits} && !step.progress[0]++)\n        return STEP_MORE;\n    bool is_current"
            )
            Path("mine.cl").write_text(source.replace("bool is_current", first_step))
            self.check_with("mine.cl", "--verify", HISTORY, status=status)

    def test_every_choice_of_a_read_is_tried(self):
        Path("coin.cl").write_text(COIN)
        path = write(
            [[{"f": "toss", "input": None, "output": side, "call": 0, "return": 1}] for side in range(3)]
        )
        self.assertEqual(self.verdicts("coin.cl", "--verify", path), ["valid", "valid", "invalid"])

    def test_mistakes_are_named(self):
        line = MODEL.read_text().splitlines().index(DECLARATION.strip()) + 1
        for rest in ("", "put", "take false", "put refused", "put [0"):
            model = declaring(f"read-only-if {rest}")
            self.refused(f"mine.cl:{line}: read-only-if", "check", "--model", model, HISTORY)


if __name__ == "__main__":
    unittest.main()
