"""Models that are written in Python."""

import collections
import dataclasses
import decimal
import enum
import fractions
import traceback
from pathlib import Path

import linsweep
from histories import (
    CAS_REGISTER,
    FRESH,
    STALE,
    PackageTest,
    as_events,
    cas_register,
    random_intervals,
    serial,
    verdicts,
)

Pair = collections.namedtuple("Pair", "a b")
Op = enum.Enum("Op", "PUT GET")


@dataclasses.dataclass
class Box:
    items: list


class Plain:
    pass


def operations_seen(history, **options):
    seen = []
    result = linsweep.check(
        history, linsweep.Model(0, lambda state, op: seen.append(op) or [state]), **options
    )
    assert result, result
    return seen


def overlapping(*operations):
    return [record | {"call": -2, "return": -1} for record in serial(*operations)]


class Verdicts(PackageTest):
    def test_agrees_with_the_built_in_model(self):
        intervals = [random_intervals(seed) for seed in range(300)]
        histories = intervals + list(map(as_events, intervals))
        expected = verdicts(linsweep.check_many(histories, "cas-register"))
        for model in (CAS_REGISTER, linsweep.Model(step=cas_register)):
            self.assertEqual(verdicts(linsweep.check_many(histories, model)), expected)

    def test_a_step_with_several_outcomes(self):
        def lossy(state, op):
            if op.f == "write":
                yield op.input
            if op.f == "write" or op.output == state:
                yield state

        histories = [STALE, STALE + serial(*[("read", None)] * 3, ("read", 2))[3:]]
        self.assertEqual(
            verdicts(linsweep.check_many(histories, linsweep.Model(None, lossy))), ["valid", "invalid"]
        )

    def test_a_step_may_mutate_its_state_and_its_operation(self):
        def queue(items, op):
            if op.f == "put":
                items.append(op.input.pop())
                return True
            return bool(items) and items.pop(0) == op.output

        puts = overlapping(("put", [1], None), ("put", [2], None))
        histories = [puts + serial(("get", a), ("get", b)) for a, b in [(1, 2), (2, 1), (1, 1)]]
        for init, inner in [
            ([], lambda s: s),
            ({"q": []}, lambda s: s["q"]),
            ((Box([]),), lambda s: s[0].items),
        ]:
            model = linsweep.Model(init, lambda state, op, inner=inner: [state] * queue(inner(state), op))
            self.assertEqual(verdicts(linsweep.check_many(histories, model)), ["valid", "valid", "invalid"])
            self.assertEqual(inner(init), [])

    def test_states_that_a_step_could_tell_apart_stay_apart(self):
        ordered = collections.OrderedDict
        for a, b in [
            (1, True), (1, 1.0), ((1,), (True,)), ([1], (1,)), ({1: 1}, {1: 1.0}),
            (Pair(1, 0), Pair(True, 0)), (Box([1]), Box([True])), (ordered(a=1, b=2), ordered(b=2, a=1)),
            (collections.deque([1]), collections.deque([1.0])),
        ]:  # fmt: skip
            model = linsweep.Model(
                step=lambda state, op: [op.input] if op.f == "write" else [state] * (repr(state) == op.output)
            )
            histories = [serial(("write", a), ("write", b), ("read", repr(last))) for last in (a, b)]
            self.assertEqual(verdicts(linsweep.check_many(histories, model)), ["invalid", "valid"], (a, b))

    def test_objects_that_compare_by_identity(self):
        job, other = Plain(), Plain()
        histories = [serial(("write", [job]), ("read", [read])) for read in (job, other)]
        self.assertEqual(verdicts(linsweep.check_many(histories, CAS_REGISTER)), ["valid", "invalid"])
        with self.assertRaisesRegex(TypeError, "Plain, which compares by identity"):
            linsweep.check(FRESH, linsweep.Model(Plain(), cas_register))

    def test_keys_that_the_model_computes(self):
        def step(state, op):
            return [op.input[1]] if op.f == "write" else [state] * (op.output == state)

        model = linsweep.Model(step=step, key=lambda op: op.input[0])
        history = serial(*[
            operation for key, read in [("<a>", 0), (7, 0), ((1, 2), 1), ("b", 0)]
            for operation in [("write", (key, 1), None), ("read", (key,), read)]
        ])  # fmt: skip
        result = linsweep.check(history, model)
        self.assertEqual(
            (result.objects, [finding.key for finding in result.invalid]), (4, ['"<a>"', "7", '"b"'])
        )
        self.assertIn('key "<a>": read', result.explain())
        self.assertIn('key "b": read', result.explain("b"))
        self.assertNotIn("<a>", result.html())

    def test_descriptions(self):
        model = linsweep.Model(
            step=cas_register,
            describe_state=lambda state: f"holding {state}",
            describe_operation=lambda op: f"{op.f}!{op.input}" + "é" * 5000,
        )
        result = linsweep.check(STALE, model)
        self.assertIn("read!1é", result.explain())
        self.assertIn("holding 2", result.html())


class WhatAStepSees(PackageTest):
    def test_values_are_as_they_were_given(self):
        values = [
            None, 1, 1.0, True, -5, 1 << 70, 1e300, "", "é\0\n", "\ud800", b"x", [1, (2, [3])], (), {1: "a"},
            {"python": 1}, {1}, frozenset({(1, 2)}), float("nan"), Pair(1, 2), Box([1]), Op.PUT, Plain(),
            decimal.Decimal("1.5"), [["R", "x"]],
        ]  # fmt: skip
        for f in ("txn", "putIfAbsent", Op.GET):
            seen = operations_seen(serial(*[(f, value, [value]) for value in values]))
            self.assertCountEqual(map(repr, seen), [repr(linsweep.Operation(f, v, [v])) for v in values])

    def test_events_and_crashes(self):
        history = [
            {"process": process, "type": kind, "f": "cas", "value": value}
            for process, completion in enumerate(["ok", "info", "fail"])
            for kind, value in [("invoke", process), (completion, False)]
        ]
        self.assertCountEqual(
            operations_seen(history),
            [linsweep.Operation("cas", 0, False), linsweep.Operation("cas", 1, None, True)],
        )

    def test_tuples_and_fields_elsewhere(self):
        (op,) = operations_seen(serial(("write", ("k", (1, 2)))), keys="tuple")
        self.assertEqual(op.input, (1, 2))
        record = {"Input": {"Op": "Put", "Args": (1, 2)}, "Output": {3}, "Call": 0, "Return": 1}
        (op,) = operations_seen([record], field={"f": "Input.Op", "input": "Input"})
        self.assertEqual(op, linsweep.Operation("Put", record["Input"], {3}))

    def test_values_of_a_file(self):
        Path("h.edn").write_text(
            "{:process 0 :type :invoke :f :put"
            " :value [:a #{[1]} {[2] 1/2} 99999999999999999999 -1.5 ##Inf x]}"
        )
        self.assertEqual(
            operations_seen("h.edn")[0].input,
            ["a", {(1,)}, {(2,): fractions.Fraction(1, 2)}, 10**20 - 1, -1.5, float("inf"), "x"],
        )


class Mistakes(PackageTest):
    def test_an_exception_reaches_the_caller_with_its_traceback(self):
        def faulty(state, op):
            return [1 // 0] if op.f == "read" else [op.input]

        try:
            linsweep.check(STALE, linsweep.Model(step=faulty))
        except ZeroDivisionError as error:
            self.assertEqual(traceback.extract_tb(error.__traceback__)[-1].name, "faulty")
            self.assertRegex(error.__notes__[0], "f='read'.* from 2")
        else:
            self.fail("no exception")

    def test_an_exception_in_a_state_that_never_meets_the_operation_is_ignored(self):
        def stack(items, op):
            return [[op.input]] if op.f == "write" else [[]] * (items.pop() == op.output)

        self.assertEqual(
            verdicts(linsweep.check_many([FRESH, STALE], linsweep.Model([], stack))), ["valid", "invalid"]
        )

    def test_exceptions_in_the_other_functions(self):
        for name in ("read_only", "key", "describe_operation", "describe_state"):
            model = linsweep.Model(step=cas_register, **{name: lambda _: {}["absent"]})
            with self.subTest(name), self.assertRaisesRegex(KeyError, "absent"):
                linsweep.check(STALE, model).explain()

    def test_a_step_must_return_states(self):
        for returned in (None, True, False, 3, "abc", {"a": 1}):
            with self.assertRaisesRegex(TypeError, "must return a list"):
                linsweep.check(FRESH, linsweep.Model(step=lambda state, op, returned=returned: returned))

    def test_a_false_promise_to_only_read(self):
        with self.assertRaisesRegex(linsweep.Error, "write 1 changed the state"):
            linsweep.check(STALE, linsweep.Model(step=cas_register, read_only=lambda op: True))

    def test_names_that_differ_only_in_case(self):
        with self.assertRaisesRegex(ValueError, "'get' from 'Get'"):
            linsweep.check(serial(("Get", 1), ("get", 1)), CAS_REGISTER)
