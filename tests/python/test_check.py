"""check and check_many, with the built-in models."""

import concurrent.futures
import csv
import dataclasses
import datetime
import html
import itertools
import shlex
from pathlib import Path

import linsweep
from histories import (
    FRESH,
    ROOT,
    STALE,
    PackageTest,
    as_events,
    random_intervals,
    records_of,
    serial,
    verdicts,
)


@dataclasses.dataclass
class Point:
    x: int


def manifest():
    with open(ROOT / "datasets/manifest.tsv") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            flags = shlex.split(row["flags"])
            pairs = zip(flags[::2], flags[1::2], strict=True)
            options = {"model": "cas-register"} | {name[2:].replace("-", "_"): value for name, value in pairs}
            if "initial" in options:
                options["initial"] = linsweep.Edn(options["initial"])
            yield ROOT / "datasets" / row["path"], flags, options | {"device": "host"}, row["verdict"]


class Agreement(PackageTest):
    def assert_agree(self, result, line):
        self.assertEqual(
            (result.verdict, result.operations, result.objects, [finding.key for finding in result.invalid]),
            (line["verdict"], line.get("operations", result.operations), line.get("objects", result.objects),
             [finding["key"] for finding in line.get("invalid", [])]),
        )  # fmt: skip

    def test_datasets_as_files_and_as_dicts(self):
        converted = 0
        for path, flags, options, verdict in manifest():
            with self.subTest(path=path.name, flags=flags):
                self.assertEqual(linsweep.check(path, **options).verdict, verdict)
                if path.suffix == ".edn" and (records := records_of(path)):
                    converted += 1
                    self.assert_agree(linsweep.check(records, **options), *self.by_command([records], *flags))
        self.assertGreater(converted, 80)

    def test_random_intervals_and_events(self):
        intervals = [random_intervals(seed) for seed in range(300)]
        histories = intervals + list(map(as_events, intervals))
        for flags, options in [
            ((), {}),
            (("--initial", "0", "--failed-cas", "observe"), {"initial": 0, "failed_cas": "observe"}),
            (("--condition", "sequential"), {"condition": "sequential"}),
        ]:
            results = list(linsweep.check_many(histories, "cas-register", **options))
            self.assertEqual(set(verdicts(results)), {"valid", "invalid"})
            for result, line in zip(results, self.by_command(histories, *flags), strict=True):
                self.assert_agree(result, line)


class Check(PackageTest):
    def test_only_a_valid_result_is_true(self):
        results = linsweep.check_many([FRESH, STALE, serial(("zap", 1))])
        self.assertEqual(
            [(result.verdict, bool(result)) for result in results],
            [("valid", True), ("invalid", False), ("error", False)],
        )
        self.assertRaisesRegex(TypeError, "all", bool, linsweep.check_many([STALE]))
        self.assertTrue(linsweep.check([]).warnings)
        self.assertFalse(linsweep.check([], strict=True))

    def test_initial_values(self):
        for model, initial, operation in [
            ("register", 0, ("read", 0)),
            ("register", 'é "\b\\', ("read", 'é "\b\\')),
            ("register", {1: (b"x", {2.5})}, ("read", {1: (b"x", {2.5})})),
            ("register", {"a": [True, None]}, ("read", {"a": [True, None]})),
            ("mutex", True, ("release", None)),
            ("kv", None, ("get", None)),
            ("set", {1, "a"}, ("read", {"a", 1})),
            ("fifo-queue", (Point(1), 2), ("dequeue", Point(1))),
            ("multi-register", {1: 5, "x": 6}, ("txn", [("r", 1, 5), ("r", "x", 6)])),
        ]:
            with self.subTest(model=model, initial=initial):
                self.assertEqual(linsweep.check(serial(operation), model, initial=initial).verdict, "valid")
                if initial is not None:
                    self.assertEqual(linsweep.check(serial(operation), model).verdict, "invalid")

    def test_unequal_values_stay_apart(self):
        alike = type("Alike", (), {"__repr__": lambda _: "alike"})
        values = [
            1, 1.0, True, "1", b"1", "b'1'", {"python": "b'1'"}, [1], {1: 1}, {True: 1}, float("nan"),
            1 << 80, float("inf"), Point(1), Point(2), alike(), alike(), "a\0b", "a\0c", {1: 2, "1": 1},
        ]  # fmt: skip
        pairs = list(itertools.product(values, repeat=2))
        results = linsweep.check_many(serial(("write", a), ("read", b)) for a, b in pairs)
        self.assertEqual(verdicts(results), ["valid" if a is b else "invalid" for a, b in pairs])

    def test_fields_elsewhere_and_dates(self):
        start = datetime.datetime(2020, 1, 2)
        history = [
            {"Input": {"Op": record["f"], "Value": record["value"]}, "Error": KeyError()}
            | {
                time.title(): start + datetime.timedelta(microseconds=record[time])
                for time in ("call", "return")
            }
            for record in STALE
        ]
        result = linsweep.check(history, field={"f": "Input.Op", "value": "Input.Value"})
        self.assertEqual(result.invalid, [linsweep.Finding(key=None, event=2)])

    def test_a_bad_record_is_named(self):
        for index in range(2):
            history = [record | {"return": -1} if i == index else record for i, record in enumerate(FRESH)]
            self.assertRegex(linsweep.check(history).error, f"^event {index}: .* returns before")
        misspelt = [{"f": "read", "valeu": 1, "call": 0, "return": 1}]
        self.assertIn("valeu", linsweep.check(misspelt).error)
        self.assertRaisesRegex(TypeError, "record 2 is of type tuple", linsweep.check, [*FRESH, ("read", 1)])

    def test_mistakes_in_the_call(self):
        two = [record | {"history": index} for index, record in enumerate(FRESH)]
        for error, message, history, options in [
            (TypeError, "no option 'nil_read'", FRESH, {"nil_read": "exact"}),
            (ValueError, "nil-reads takes", FRESH, {"nil_reads": "some"}),
            (ValueError, "no model 'regster'", FRESH, {"model": "regster"}),
            (ValueError, "several histories", two, {}),
            (ValueError, "exactly one history", ROOT / "datasets/cases", {}),
        ]:
            self.assertRaisesRegex(error, message, linsweep.check, history, **options)
        self.assertRaisesRegex(TypeError, "history 0 must be", list, linsweep.check_many(FRESH))
        self.assertEqual(linsweep.check("absent.edn").verdict, "error")

    def test_explanations(self):
        history = [record | {"key": key} for key in ("a", "<script>") for record in STALE]
        result = linsweep.check(history)
        history.clear()
        self.assertEqual([finding.key for finding in result.invalid], ['"a"', '"<script>"'])
        self.assertIn('key "a": read, event 2, returned 1, but only 2 was possible', result.explain())
        self.assertEqual(result.counterexample("<script>"), [3, 4, 5])
        self.assertEqual(result.explain(result.invalid[1].key), result.explain("<script>"))
        self.assertIn(html.escape(result.html()), result._repr_html_())
        self.assertNotIn("<script>", result._repr_html_() + result.html("<script>"))
        self.assertEqual(linsweep.check(FRESH).counterexample(), [])

    def test_a_shipped_model_and_its_trace(self):
        checker = linsweep.Checker("bank", initial={0: 5, 1: 5}, trace=True)
        transfer = ("transfer", (0, 1, 3))
        results = [checker.check(serial(transfer, ("read", [left, 8]))) for left in (2, 5)]
        self.assertEqual(verdicts(results), ["valid", "invalid"], results)
        self.assertIn("transfer", results[0].trace)

    def test_an_unknown_result_is_false_and_says_why(self):
        result = linsweep.check(serial(*[("add", 1 << 62)] * 3, ("read", 0)), "counter")
        self.assertEqual(
            (result.verdict, bool(result), result.unknown[0].reason), ("unknown", False, "limit")
        )
        self.assertIn(result.unknown[0].limit, repr(result))


class CheckMany(PackageTest):
    def test_an_endless_iterable_is_taken_in_chunks(self):
        results = itertools.islice(linsweep.check_many(itertools.cycle([FRESH, STALE, []])), 9000)
        self.assertEqual(
            [(result.history, result.verdict) for result in results],
            [(str(index), "invalid" if index % 3 == 1 else "valid") for index in range(9000)],
        )

    def test_paths_among_histories_keep_their_order(self):
        path = ROOT / "datasets/cases/two-keys.edn"
        results = list(linsweep.check_many([FRESH, path, STALE], "cas-register"))
        self.assertEqual([result.history for result in results], ["0", str(path), "2"])
        self.assertIn(f"line {results[1].invalid[0].line}", self.execute("linsweep", path, status=1).stdout)

    def test_a_history_of_a_stream_or_a_pack_is_explained(self):
        for name in ("many.edn", "many.lsw"):
            shape = "--histories 20000 --operations 6 --bug-rate 0.01 --plant stale-read"
            self.execute("linsweep", "generate", *shape.split(), "-o", name)
            failure = next(result for result in linsweep.check_many(Path(name), "cas-register") if not result)
            self.assertIn("cannot be explained", failure.explain())

    def test_calls_on_one_checker_may_overlap(self):
        checker = linsweep.Checker()
        for result in checker.check_many([FRESH] * 3):
            self.assertEqual(verdicts([result, checker.check(STALE)]), ["valid", "invalid"])
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            self.assertEqual(
                verdicts(pool.map(checker.check, [FRESH, STALE] * 50)), ["valid", "invalid"] * 50
            )
