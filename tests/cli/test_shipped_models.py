"""The models of models/, against an exhaustive search and on the shapes that real tests record."""

import re
import statistics
import unittest
from pathlib import Path

from shipped_histories import SYSTEMS, Bank, as_edn, is_linearizable, simulate
from support import ROOT, ProgramTest, operations, parse_lines

WIDE = 2**40


def write(histories):
    Path("h.edn").write_text("".join(as_edn(history, i) for i, history in enumerate(histories)))
    return "h.edn"


class ShippedModels(ProgramTest):
    def results(self, model, *arguments):
        run = self.linsweep(
            "check", "--device", "cpu", "-j", 1, "--json", "-m", model, *arguments, status=None
        )
        return parse_lines(run.stdout)

    def verdicts(self, name, *arguments):
        initial = ("--initial", Bank.INITIAL) if name == "bank" else ()
        return [result["verdict"] for result in self.results(SYSTEMS[name].model, *initial, *arguments)]

    def expect(self, model, cases, *flags):
        """Each case is a verdict, and operations that follow one another."""
        Path("h.edn").write_text("".join(operations(i, *case[1:]) for i, case in enumerate(cases)))
        for case, result in zip(cases, self.results(model, *flags, "h.edn"), strict=True):
            self.assertEqual(result["verdict"], case[0], (case, result))

    def test_small_histories_get_the_verdicts_of_an_exhaustive_search(self):
        for name in SYSTEMS:
            with self.subTest(name):
                size = 24 if name == "fenced-lock" else 9  # most of its attempts fail
                histories = [simulate(name, seed, size, 4, 0.2, bug=seed % 4 > 0) for seed in range(200)]
                expected = ["valid" if is_linearizable(name, each) else "invalid" for each in histories]
                self.assertGreater(min(expected.count("valid"), expected.count("invalid")), 30)
                self.assertEqual(self.verdicts(name, "--verify", write(histories)), expected)
                self.assertEqual(self.verdicts(name, "--tune", "no-eager,no-unobserved", "h.edn"), expected)
                self.assertEqual(self.verdicts(name, "--tune", "no-wanted", "h.edn"), expected)

    def test_long_histories_with_crashes_are_decided(self):
        for name in SYSTEMS:
            with self.subTest(name):
                histories = [simulate(name, seed, 1000, 8, 0.01, bug=seed > 0) for seed in range(5)]
                verdicts = self.verdicts(name, write(histories))
                self.assertEqual(verdicts[0], "valid")
                self.assertIn("invalid", verdicts)
                self.assertLessEqual(set(verdicts), {"valid", "invalid"})

    def test_counterexamples_of_long_histories_are_short(self):
        for name, system in SYSTEMS.items():
            options, sizes = ("--device", "cpu", "-m", system.model), []
            for seed in range(1, 6):
                Path("h.edn").write_text(as_edn(simulate(name, seed, 1000, 6, 0.02 * (seed % 2), bug=True)))
                run = self.linsweep("explain", *options, "--json", "--minimal", "m.edn", "h.edn", status=None)
                if counterexample := parse_lines(run.stdout)[0].get("counterexample"):
                    sizes.append(len(counterexample["operations"]))
                    self.linsweep("check", *options, "m.edn", status=1)
            with self.subTest(name):
                self.assertGreater(len(sizes), 2)
                self.assertLessEqual(statistics.median(sizes), 15)

    def test_a_counterexample_shows_the_state_before_it(self):
        appends = [("append", f'"<{i}>"', str(i)) for i in range(100)]
        Path("h.edn").write_text(operations(0, *appends, ("tail", "nil", "99"), ("append", "7", "100")))
        options = ("explain", "--device", "cpu", "-m", "log", "h.edn")
        text = self.linsweep(*options, "--html", "page.html", status=1).stdout
        self.assertIn("The 100 operations up to line 200 can leave only this state:", text)
        self.assertRegex(text, r'  {:entries \["<0>" .* \.\.\. .* "<99>"\], :length 100}\n')
        self.assertRegex(text, r"This operation fails from there:\n.*\n.*tail -> 99")
        self.assertNotIn("<99>", Path("page.html").read_text())
        start = parse_lines(self.linsweep(*options, "--json", status=1).stdout)[0]["counterexample"]["start"]
        entries = " ".join(value for _, value, _ in appends)
        states = [f"{{:entries [{entries}], :length 100}}"]
        self.assertEqual(start, {"event": 199, "operations": 100, "left_out": 0, "states": states})

    def test_each_is_listed_and_has_its_file(self):
        listed = self.linsweep("models").stdout.partition("\n\n")[2]
        for path in (ROOT / "models").glob("*.cl"):
            declared = re.search("#pragma linsweep operations (.*)", path.read_text())[1].split()
            row = re.search(rf"^{path.stem.replace('_', '-')} .*", listed, re.M)[0]
            self.assertLessEqual(set(declared), set(re.findall(r":(\w+)", row)))

    def test_the_versioned_register(self):
        write_3, read_4 = ("write", "[3 [nil 4]]", "[3 [1 4]]"), ("read", "[4 [nil nil]]", "[4 [nil nil]]")
        put = ("put", '[0 "tea"]', '"OK"')
        cases = [
            ("valid", write_3, read_4, ("cas", "[3 [nil [4 2]]]", "[3 [2 [4 2]]]")),
            ("invalid", write_3, ("read", "[3 [nil nil]]", "[3 [nil nil]]")),
            ("invalid", ("cas", "[3 [nil [4 2]]]", "[3 [1 [4 2]]]")),
            ("valid", ("put", "[0 [[1] [2 3]]]", "true"), ("put", "[1 0]", None), ("put", "[1 0]", "false")),
            (
                "valid",
                ("get", "nil", '[0 ""]'),
                ("put", "[1 0]", '"ErrNoKey"'),
                ("put", "[0 0]", '"ErrMaybe"'),
            ),
            ("invalid", put, ("put", "[0 0]", '"ErrNoKey"')),
            ("error", ("put", "[0 0]", '"Timeout"')),
            ("error", put, ("get", "nil", "7")),
        ]
        self.expect("versioned-register", cases)
        nested = ("put", f"[{WIDE} [[1] [2 3]]]", ":ok")
        cases = [
            ("valid", nested, ("get", "nil", f"[{WIDE + 1} [[1] [2 3]]]")),
            ("invalid", nested, ("get", "nil", f"[{WIDE + 1} [[1 2] [3]]]")),
            ("invalid", nested, ("get", "nil", "[1 [[1] [2 3]]]")),
        ]
        self.expect("versioned-register", cases, "--keys", "none", "--initial", f"{{:version {WIDE}}}")

    def test_the_fenced_lock(self):
        def by(client, f, fence=0):
            return f, '"id"', f'{{:client "{client}", :fence {fence}}}'

        held, thrice = by("a", "acquire", WIDE), [by("a", "acquire", 5)] * 3
        cases = [
            ("valid", held, by("a", "release"), by("b", "acquire", WIDE + 1)),
            ("invalid", held, by("a", "release"), by("b", "acquire", 9)),
            ("invalid", held, by("b", "release")),
            ("invalid", *thrice),
            ("valid", ("acquire", '"id"', None), by("b", "release")),
            ("invalid", ("acquire", '{:client "a"}', None), by("b", "release")),
            ("error", ("acquire", "nil", "nil")),
        ]
        self.expect("fenced-lock", cases)
        self.expect("fenced-lock", [("valid", *thrice)], "--initial", "{:limit 0}")

    def test_the_log(self):
        appends = [("append", '"a"', "0"), ("append", "0", "1")]
        start = ("linsweep/start", "[{:entries [7]} {:length 3, :entries [8]}]", "nil")
        cases = [
            ("valid", *appends, ("read", "nil", '["a" 0]'), ("read", "0", '["a"]'), ("read", "9", "[]")),
            ("invalid", *appends, ("read", "nil", '["a"]')),
            ("invalid", *appends, ("read", "1", "[]")),
            ("valid", start, ("append", "9", "3"), ("read", "nil", "[8 0 0 9]")),
            ("invalid", start, ("read", "nil", "[8]")),
            ("error", ("linsweep/start", "[{:size 1}]", "nil")),
            ("error", ("append", "1", '"ok"')),
        ]
        self.expect("log", cases, "--verify")

    def test_the_bank(self):
        move = ("transfer", "{:from 0, :to 1, :amount 3}", "{:from 0, :to 1, :amount 3}")
        cases = [
            ("valid", move, ("read", "nil", "{0 2, 1 8}")),
            ("invalid", move, ("read", "nil", "{0 8, 1 2}")),  # 1 cannot have started at -1
            ("invalid", ("read", "nil", f"[5 {WIDE}]"), move, ("read", "nil", "[2 3]")),
            ("invalid", ("read", "nil", "[5 5]"), ("read", "nil", "{0 5}")),
            ("invalid", ("read", "nil", "[5 5]"), move, move),
            ("unknown", ("transfer", "[0 16 1]", "true")),
            ("error", ("transfer", "{:from 0, :amount 3}", "true")),
        ]
        self.expect("bank", cases)
        cases = [
            ("valid", move, ("transfer", "[0 1 3]", "false")),
            ("invalid", move, ("read", "nil", "[3 9]")),
        ]
        self.expect("bank", cases, "--initial", "{0 5, 1 5}")
        as_in_json = ("transfer", '{"from" 0, "to" 1, "amount" 3}', "true")
        cases = [
            ("valid", as_in_json, ("read", "nil", '{"0" 2, "1" 8}')),
            ("invalid", as_in_json, ("read", "nil", '{"0" 8, "1" 2}')),
            ("error", ("read", "nil", '{"00" 5, "1" 5}')),
        ]
        self.expect("bank", cases, "--initial", "[5 5]")
        cases = [("valid", move, move, ("read", "nil", "[-1 11]"))]
        self.expect("bank", cases, "--initial", "{:balances [5 5], :overdraft true}")


if __name__ == "__main__":
    unittest.main()
