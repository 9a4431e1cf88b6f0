"""--keys auto goes by the evidence, and does not guess where a guess could change the verdict."""

import random
import unittest
from pathlib import Path

from reading import ReadingTest, calls, intervals
from support import ProgramTest, outcomes, parse_lines


class Evidence(ReadingTest):
    def test_a_key_on_every_operation_decides(self):
        key = ', :key "x"'
        pairs = (("write", "[1 :a]"), ("cas", "[[1 :a] [2 :b]]"))
        self.assert_read(calls(*pairs, more=key), "valid", 1)
        self.assert_read(calls(*pairs, pairs[1], more=key), "invalid", ['"x"'])
        holders = calls(("acquire", "[1 7]"), ("acquire", "[2 8]"), more=key)
        self.assert_read(holders, "invalid", ['"x"'], "-m", "mutex")

    def test_a_key_may_be_given_in_both_forms(self):
        both = calls(("write", "[7 1]"), ("cas", "[7 [1 2]]"), ("read", "[7 nil]", "[7 2]"), more=", :key 7")
        self.assert_read(both, "valid", 1)

    def test_keys_in_both_forms_that_differ_are_ambiguous(self):
        both = calls(("write", "[1 5]"), ("write", "[2 6]"), ("read", "[1 nil]", "[1 5]"), more=", :key :t")
        self.assert_error(
            both, "--keys tuple it is 5 on the key 1.* valid; .*--keys field.* key :t.* invalid"
        )

    def test_a_register_may_hold_pairs(self):
        pairs = (("cas", "[nil [1 :a]]"), ("cas", "[[1 :a] [2 :b]]"))
        self.assert_read(calls(*pairs, ("read", "nil", "[2 :b]")), "valid", 1)
        self.assert_read(calls(*pairs, ("read", "nil", "[1 :a]")), "invalid", [None])
        self.assert_error(calls(*pairs), "ambiguous")

    def test_a_mutex_may_note_pairs(self):
        holders = calls(("acquire", "[:n1 7]"), ("acquire", "[:n2 8]"))
        self.assert_error(holders, "--keys tuple.* valid; .*--keys none.* invalid", "-m", "mutex")
        self.assert_read(holders, "invalid", [None], "-m", "mutex", "--keys", "none")
        self.assert_read(holders + calls(("release", "nil")), "invalid", [None], "-m", "mutex")
        self.assert_read(calls(("acquire", "[:n1 nil]"), ("acquire", "[:n2 nil]")), "valid", 2, "-m", "mutex")

    def test_intervals_of_pairs(self):
        writes = (("write", [1, 5]), ("write", [2, 6]))
        ambiguous = intervals(*writes, ("read", [1, 5]))
        self.assert_error(ambiguous, r"such as \[1 5\].*--keys none.* invalid; .*--keys tuple.* valid")
        self.assert_read(ambiguous, "valid", 2, "--keys", "tuple")
        queue = intervals(("enqueue", [1, 5]), ("enqueue", [2, 6]), ("dequeue", [2, 6]))
        self.assert_error(queue, "ambiguous", "-m", "fifo-queue")

    def test_readings_that_agree_are_no_ambiguity(self):
        writes = (("write", [1, 5]), ("write", [2, 6]))
        self.assert_read(intervals(*writes, ("read", [2, 6])), "valid", 1)
        self.assert_read(intervals(*writes, ("read", [2, 7])), "invalid", [None])
        self.assert_read(calls(("write", "[1 5]"), ("write", "[2 6]")), "valid", 1)

    def test_shapes_may_leave_one_reading(self):
        counts = intervals(("add", [1, 5]), ("add", [2, 6]), ("read", [1, 5]), ("read", [2, 5]))
        self.assert_read(counts, "invalid", ["2"], "-m", "counter")
        members = intervals(("add", [1, 5]), ("contains", [[1, 5], True]))
        self.assert_read(members, "valid", 1, "-m", "set")

    def test_a_missing_key_is_shown_beside_one_that_is_there(self):
        self.assert_error(
            calls(("read", "[3 nil]"), ("write", "1")), r":read whose value is \[3 nil\].*--keys"
        )


class FlatCas(ReadingTest):
    WRITES = (("write", '["a" 1]'), ("write", '["b" 1]'))

    def history(self, *operations):
        return calls(*self.WRITES, *operations)

    def test_verdicts(self):
        for keys in ("auto", "tuple"):
            for cas in (('["a" 1 2]',), ('["a" 1 2]', '["a" [1 2]]')):
                read = ("read", '["a" nil]', '["a" 2]')
                self.assert_read(self.history(("cas", *cas), read), "valid", 2, "--keys", keys, "--verify")
                self.assert_read(self.history(*[("cas", *cas)] * 2, read), "invalid", ['"a"'], "--keys", keys)
        self.assert_read(self.history(("cas", '["b" 1 2]')), "valid", 2)

    def test_a_failed_one_can_be_observed(self):
        failed = self.history() + calls(("cas", '["b" 1 2]')).replace(":ok", ":fail")
        self.assert_read(failed, "invalid", ['"b"'], "--failed-cas", "observe", "--keys", "tuple")

    def test_three_values_need_a_key(self):
        self.assert_error(calls(("cas", "[0 1 2]")), r"must be \[old new\]")
        self.assert_error(calls(("write", "1"), ("cas", "[0 1 2]")), r"must be \[old new\]")
        self.assert_error(self.history(("cas", '["a" 1 2]', '["b" 1 2]')), 'on key "a"', "--keys", "tuple")

    def test_it_is_explained(self):
        Path("h.edn").write_text(self.history(("cas", '["a" 1 2]'), ("cas", '["a" 1 3]')))
        run = self.linsweep("explain", "--device", "host", "--minimal", "m.edn", "h.edn", status=1)
        self.assertRegex(run.stdout, r'overwritten by cas \["a" 1 2\]')
        self.assert_read(Path("m.edn").read_text(), "invalid", ['"a"'])


class Packs(ProgramTest):
    """Many short histories of every sort share a block, which is translated for one form of keys."""

    def operation(self, chance, form, mutex):
        key, old, new = (chance.randrange(2) for _ in range(3))
        if mutex:
            shapes = [(f, f"[{key} {note}]") for f in ("acquire", "release") for note in ("nil", new)]
            plain = [("acquire", "nil"), ("release", "nil")]
        else:
            pair = f"[{key} {new}]"
            shapes = [
                ("write", pair),
                ("read", pair),
                ("read", f"[{key} nil]", pair),
                ("cas", f"[{key} {old} {new}]"),
            ]
            shapes += [("cas", f"[{key} [{old} {new}]]"), ("cas", f"[[{key} {old}] {pair}]")]
            plain = [("write", new), ("write", pair), ("read", "nil", new), ("cas", pair)]
        is_usual = chance.random() < 0.8
        operation = chance.choice(shapes if (form == "tuple") == is_usual else plain)
        return operation, f", :key {chance.randrange(2)}" if chance.random() < (
            0.95 if form == "field" else 0.1
        ) else ""

    def test_they_agree_with_the_text(self):
        for model in ("cas-register", "mutex"):
            for form in ("none", "tuple", "field"):
                chance, text = random.Random(1), ""
                for history in range(1500):
                    for _ in range(chance.randrange(1, 4)):
                        operation, key = self.operation(chance, form, model == "mutex")
                        lines = calls(operation, more=f"{key}, :history {history}")
                        text += lines.replace(":ok", chance.choice((":ok",) * 8 + (":fail", ":info")))
                with self.subTest(model=model, form=form):
                    Path("h.edn").write_text(text)
                    self.linsweep("pack", "-o", "h.lsw", "h.edn")
                    direct, packed = (
                        self.check("--json", "-m", model, path, status=1).stdout
                        for path in ("h.edn", "h.lsw")
                    )
                    self.assertEqual(outcomes(packed), outcomes(direct))
                    self.assertEqual(
                        {r["verdict"] for r in parse_lines(direct)}, {"valid", "invalid", "error"}
                    )


if __name__ == "__main__":
    unittest.main()
