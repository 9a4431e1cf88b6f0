"""Histories as NumPy arrays."""

import linsweep
import numpy as np
from histories import CAS_REGISTER, FRESH, STALE, PackageTest, random_intervals, serial, verdicts


def columns_of(history, /, **replaced):
    return {field: np.array([record[field] for record in history]) for field in history[0]} | replaced


def padded(value):
    return value if isinstance(value, list) else [value, -1]


class Arrays(PackageTest):
    def test_agree_with_dicts(self):
        histories = [random_intervals(seed) for seed in range(400)]

        def column(field, convert=lambda item: item):
            return np.array([[convert(record[field]) for record in history] for history in histories])

        square = {field: column(field) for field in ("process", "f", "key", "type", "call")}
        square["value"] = np.ma.masked_equal(column("value", padded), -1)
        square["return"] = np.ma.masked_equal(column("return", lambda time: -1 if time is None else time), -1)
        flat = {field: array.reshape(-1, *array.shape[2:]) for field, array in square.items()}
        flat |= {
            "history": np.repeat(np.arange(400), 8),
            "return": flat["return"].astype(float).filled(np.nan),
        }
        for model in ("cas-register", CAS_REGISTER):
            expected = verdicts(linsweep.check_many(histories, model))
            self.assertEqual(set(expected), {"valid", "invalid"})
            for arrays in (square, flat):
                self.assertEqual(verdicts(linsweep.check_many(arrays, model)), expected)

    def test_many_chunks_and_a_later_explanation(self):
        count = 100_000
        arrays = {field: np.tile(column, (count, 1)) for field, column in columns_of(STALE).items()}
        arrays["value"][:, 2] = 2
        arrays["value"][[5, count - 1], 2] = 1
        failures = [result for result in linsweep.check_many(arrays) if not result]
        arrays["value"][:] = 0
        self.assertEqual([result.history for result in failures], ["5", str(count - 1)])
        self.assertIn("returned 1, but only 2 was possible", failures[1].explain())

    def test_dtypes(self):
        objects = np.array([{1: 2}, (1,), {1: 2}], object)
        for replaced in [
            {"value": np.array(["a", "é", "a"])},
            {"value": np.array([0.5, 1.5, 0.5])},
            {"value": np.array([True, False, True])},
            {"value": np.array([2**64 - 1, 2**64 - 2, 2**64 - 1], np.uint64)},
            {"value": objects, "f": np.array([b"Write", b"Write", b"Read"])},
            {"call": np.array([0, 2, 4], "M8[s]"), "return": np.array([1000, 3000, 5000], "M8[ms]")},
            {"call": np.array([0, 0.2, 0.4]), "return": np.array([0.1, 0.3, 0.5])},
            {"call": np.arange(6)[::2], "return": np.array([1, 3, 5], np.int8)},
        ]:
            with self.subTest(replaced):
                self.assertEqual(linsweep.check(columns_of(STALE, **replaced)).invalid[0].event, 2)

    def test_a_structured_array_with_named_histories(self):
        rows = [
            (name, *record.values()) for name, history in [("b", STALE), ("a", FRESH)] for record in history
        ]
        array = np.array(
            rows, [("history", "U1"), ("f", "U5"), ("call", int), ("return", int), ("value", int)]
        )
        results = linsweep.check_many(array)
        self.assertEqual([(r.history, r.verdict) for r in results], [("b", "invalid"), ("a", "valid")])
        self.assertEqual(list(linsweep.check_many(array[:0])), [])

    def test_inputs_and_outputs(self):
        history = serial(("write", 1, 0), ("read", 0, 1), ("read", 0, 0))
        self.assertEqual(linsweep.check(columns_of(history)).invalid[0].event, 2)

    def test_numpy_scalars_in_dicts(self):
        history = [
            record | {"value": np.int32(record["value"]), "call": np.int64(record["call"])}
            for record in FRESH
        ]
        self.assertEqual(
            verdicts([linsweep.check(history), linsweep.check(history, CAS_REGISTER)]), ["valid"] * 2
        )

    def test_mistakes(self):
        for replaced, message in [
            ({"valeu": np.zeros(3)}, "no field 'valeu'"),
            ({"key": np.zeros(2)}, "key has the shape"),
            ({"output": np.zeros(3)}, "either value or output"),
            ({"history": np.array([1, 2, 1])}, "adjacent"),
            ({"type": np.array(["ok", "invoke", "ok"])}, "row 1: the type"),
            ({"call": np.array([0, 2, np.nan])}, "row 2: the call is missing"),
            ({"call": np.arange(3) + 2**60, "return": np.full(3, 2.0**61)}, "one dtype"),
        ]:
            self.assertRaisesRegex(ValueError, message, linsweep.check, columns_of(STALE, **replaced))
        backwards = columns_of(STALE, call=np.array([0, 9, 4]))
        self.assertRegex(linsweep.check(backwards).error, "^event 1: .*returns before")
