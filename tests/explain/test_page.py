"""The HTML page, as each browser shows it from a local file."""

import html
import json
import re
import unittest
from pathlib import Path

from browser import Chromium, Firefox
from histories import STALE_READ, ExplainTest, does, gets, record
from support import wait_until

HOSTILE = "</script><!--</style></title></div><img src=x onerror=alert(1)><script>alert(1)</script>&amp;'"
FOCUSED = "document.activeElement.innerText"
# The words of the page's prose whose letters are on more than one line.
BROKEN_WORDS = """[...document.querySelectorAll('header *, h1, dt, dd, p, td, th, li, label')]
    .flatMap(element => [...element.childNodes]).filter(node => node.nodeType == Node.TEXT_NODE)
    .flatMap(node => [...node.data.matchAll(/\\w+/g)].filter(word => {
        const range = new Range();
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        return new Set([...range.getClientRects()].filter(box => box.width).map(box => box.top)).size > 1;
    }))"""


def nemesis(f, value="nil"):
    return record(":nemesis", "info", f, value)


def writes(first, end, processes=3):
    return "".join(does(i % processes, "write", i) for i in range(first, end))


def with_times(history):
    """Line N has the time 1700000000000000000 + 10 N, which has more digits than a double."""
    lines = enumerate(history.splitlines(), 1)
    return "".join(f"{line[:-1]}, :time {1700000000000000000 + 10 * number}}}\n" for number, line in lines)


def stale_read_of(key):
    return (
        does(0, "write", f"[{key} 1]")
        + does(1, "write", f"[{key} 2]")
        + gets(2, "read", f"[{key} 1]", f"[{key} nil]")
    )


LONG = writes(1000, 1500) + STALE_READ + writes(2000, 2500)  # the read is on lines 1005-1006


class PageTests:
    @classmethod
    def setUpClass(cls):
        cls.page = cls.browser_class()
        cls.addClassCleanup(cls.page.close)

    def tearDown(self):
        self.assertEqual(self.page.errors, [])

    def show(self, history, *options, verdict="invalid", **size):
        self.explain(history, "--html", "page.html", *options, verdict=verdict)
        self.page.open(Path("page.html"), **size)
        return self.page

    def go_to(self, field, text):
        self.page.point_at(f".to-{field} input", click=True)
        self.page.evaluate("document.activeElement.select()")
        self.page.press(*text, "Enter")

    def assert_within(self, inner, outer):
        (box,), (frame,) = self.page.boxes(inner), self.page.boxes(outer)
        self.assertTrue(frame["left"] < box["left"] < box["right"] <= frame["right"], (box, frame))

    def details(self):
        return self.page.texts("#details")[0]

    def test_a_failure(self):
        page = self.show(
            does(3, "write", 7, "info") + nemesis("partition") + does(4, "write", 8, "fail") + STALE_READ
        )
        self.assertEqual(
            page.texts("h1"), ["read by process 2, lines 10-11, returned 1, but only 2 or 7 was possible"]
        )
        self.assertRegex(page.texts("dl")[0], r"kind\s+stale-read: .*\s+during\s+partition from line 3")
        self.assertEqual(page.texts(".counterexample .op"), ["write 1", "write 2", "read → 1"])
        self.assertEqual(page.texts(".counterexample .names div"), ["process 0", "process 1", "process 2"])
        first, second, third = page.boxes(".counterexample .op")
        self.assertTrue(first["right"] < second["left"] < second["right"] < third["left"])
        self.assertTrue(first["bottom"] < second["top"] < third["top"])
        self.assertEqual(page.texts("#history .state")[-2:], ["1", "2"])
        for kind, label in (("op.crashed", "write 7"), ("op.failed", "write 8"), ("fault", "partition")):
            self.assertEqual(page.texts(f"#history .{kind}"), [label])
        self.assertRegex(page.texts(".no-times")[0], "only lines")
        page.point_at("#history .op.culprit")
        self.assertRegex(self.details(), r"(?s)process 2, lines 10-11.*the state while it is open is 2")

    def test_a_witness(self):
        history = (
            record(0, "invoke", "write", 1) + does(1, "write", 2) + gets(2, "read", 2) + gets(3, "read", 1)
        )
        page = self.show(history + record(0, "ok", "write", 1), verdict="valid")
        points, bars = page.boxes(".points div"), page.boxes(".op")
        for point, process in zip(points, [1, 2, 0, 3], strict=True):
            bar = bars[process]
            self.assertTrue(bar["left"] < point["left"] < point["right"] < bar["right"])
            self.assertTrue(bar["top"] < point["top"] < bar["bottom"])
        self.assertEqual(points, sorted(points, key=lambda point: point["left"]))
        self.show(STALE_READ, "--condition", "sequential", verdict="valid")
        self.assertEqual(page.boxes(".points div"), [])
        numbers = {label[3:]: int(label[1]) for label in page.texts(".op")}
        self.assertEqual(numbers["read → 1"], numbers["write 1"] + 1)

    def test_moving_through_the_history(self):
        page = self.show(LONG)
        self.assert_within("#history .op.culprit", "#history .lanes .track")
        self.assertIn("write 2000", page.texts("#history .op"))
        self.assertLess(drawn := len(page.boxes("#history .op")), 30)
        page.point_at(".zoom-out", click=True)
        self.assertGreater(len(page.boxes("#history .op")), 1.7 * drawn)
        page.point_at(".zoom-in", click=True)
        page.drag("#history .lanes", right=600)
        self.assertEqual(page.boxes("#history .op.culprit"), [])
        self.assertIn("write 1490", page.texts("#history .op"))
        page.drag("#history .overview", right=-600)
        self.assertIn("write 1005", page.texts("#history .op"))
        page.point_at(".to-failure", click=True)
        self.assertEqual(page.evaluate(FOCUSED), "read → 1")
        page.press("End")
        self.assertEqual(page.evaluate(FOCUSED), "write 2499")
        self.assertEqual(page.boxes("#history .state"), [])  # no order explains what follows a failure
        page.press("Home")
        self.assertEqual(page.evaluate(FOCUSED), "write 1000")
        self.assertEqual(page.texts("#history .state")[0], "1000")
        page.point_at(".counterexample .op.culprit", click=True)
        self.assert_within("#history .op.culprit", "#history .lanes .track")

    def test_the_axis_and_going_to_a_line_or_a_time(self):
        page = self.show(with_times(LONG))
        ticks = [tick.split() for tick in page.texts("#history .tick")]
        self.assertGreater(len(ticks), 3)
        self.assertEqual(
            [int(time) for _, time in ticks], [17 * 10**17 + 10 * int(line) for line, _ in ticks]
        )
        self.go_to("position", "21")
        self.assertEqual(page.evaluate(FOCUSED), "write 1010")
        self.assertIn("lines 21-22, time 1700000000000000210 to 1700000000000000220", self.details())
        self.go_to("time", "1700000000000010074")
        self.assertEqual(page.evaluate(FOCUSED), "write 2000")
        self.assertIn("nearest on this chart is line 1007", page.texts("output")[0])
        self.go_to("time", "noon")
        self.assertIn("Nothing matches", page.texts("output")[0])

    def test_merged_files_with_dates(self):
        def interval(f, value, second):
            times = {"call": f"2020-01-02T03:04:{second}.25Z", "return": f"2020-01-02T03:04:{second}.5Z"}
            return json.dumps({"f": f, "value": value} | times) + "\n"

        Path("a.jsonl").write_text(interval("write", 1, 10) + interval("read", 1, 30))
        Path("b.jsonl").write_text(interval("write", 2, 20))
        self.explain_file("b.jsonl", "--merge", "--html", "page.html", "a.jsonl")
        self.page.open(Path("page.html"))
        self.assertIn("a.jsonl:1\n03:04:10.250", self.page.texts("#history .tick"))
        self.go_to("position", "b.jsonl:1")
        self.assertRegex(self.details(), r"write 2\s+line 1 of b.jsonl, time 2020-01-02 03:04:20.250 to")
        self.go_to("time", "03:04:30,5")
        self.assertEqual((self.page.evaluate(FOCUSED), self.page.texts("output")), ("read → 1", []))

    def test_every_key_is_in_reach(self):
        page = self.show(stale_read_of(7) + does(0, "write", "[8 5]") + stale_read_of(9))
        self.assertRegex("".join(page.texts("h1")), "^key 7: read by process 2, lines 5-6,[^:]*$")
        page.point_at("#keys .next", click=True)
        self.assertRegex("".join(page.texts("h1")), "^key 9: read by process 2, lines 13-14,[^:]*$")
        self.assertEqual(page.texts(".counterexample .op"), ["write 1", "write 2", "read → 1"])
        page.point_at("#history .op.culprit")
        self.assertIn("lines 13-14", self.details())
        page.evaluate("document.querySelector('select').focus()")
        page.press("End")
        self.assertEqual(page.texts("h1, .op, .state"), ["key 8 is valid", "5", "write 5"])
        page.point_at(".all-keys", click=True)
        self.assertEqual([label[0] for label in page.texts("#history .op")], list("7778999"))

    def test_a_key_that_there_was_no_time_for(self):
        page = self.show(stale_read_of(7) + stale_read_of(9), "--timeout", "0.000000001")
        self.assertIn("no reason for 1 of the invalid keys", page.texts(".omissions")[0])
        page.point_at("#keys .next", click=True)
        self.assertRegex(page.texts("section")[0], r"key 9 is invalid\s+This page had no time")
        self.assertEqual((len(page.boxes(".op")), page.boxes(".op.culprit")), (3, []))

    def test_the_nemesis_lane(self):
        page = self.show(
            nemesis("pause", '"n2"') + writes(10, 11) + nemesis("resume", '"n2"') + writes(11, 12)
            + nemesis("start-partition", ":majority") + nemesis("kill", '["n1" "n3"]') + writes(12, 13)
            + nemesis("start", ":all") + STALE_READ
        )  # fmt: skip
        self.assertEqual(page.texts(".fault"), ["pause n2", "partition", "kill n1, n3"])
        pause, partition, kill = page.boxes(".fault")
        (healed,), (culprit,) = page.boxes(".healed"), page.boxes("#history .op.culprit")
        self.assertAlmostEqual(healed["left"], pause["right"], delta=1)
        self.assertAlmostEqual(healed["right"], partition["left"], delta=1)
        self.assertTrue(
            partition["left"] < kill["left"] < kill["right"] < culprit["right"] < partition["right"]
        )
        self.assertLessEqual(partition["bottom"], kill["top"])
        page.point_at(".fault:nth-child(2)")
        self.assertRegex(
            self.details(), r"from line 7; no record heals it\s+line 7: :start-partition :majority"
        )

    def test_the_keyboard_goes_in_time_order_and_nothing_covers_the_focus(self):
        processes = [7 * i % 15 for i in range(15)]
        calls = [record(process, "invoke", "write", i) for i, process in enumerate(processes)]
        history = nemesis("kill") + "".join(calls) + "".join(calls).replace(":invoke", ":ok")
        page = self.show(history, verdict="valid", width=1000, height=400)
        page.point_at("#history .op", click=True)
        keys = ["Tab"] * 7 + ["ArrowRight"] * 7 + ["ArrowLeft"]
        for key, expected in zip(keys, [*range(1, 15), 13], strict=True):
            page.press(key)
            self.assertRegex(self.details(), rf"^write {expected}\n")
            head, focused, details = page.boxes(".head, .op:focus, #details")
            self.assertTrue(0 <= head["top"] < head["bottom"] <= focused["top"], (head, focused))
            self.assertLessEqual(focused["bottom"], details["top"])
        self.assertEqual(page.texts(".head .name"), ["line", "nemesis", "state"])

    def test_a_value_that_is_cut_keeps_what_differs(self):
        for padding, width in ((60, 1280), (60, 400), (5000, 400)):
            old, new = (f'"{"x" * padding}{word}{"y" * padding}"' for word in ("OLD", "NEW"))
            page = self.show(
                does(0, "write", old) + does(1, "write", new) + gets(2, "read", old), width=width
            )
            page.point_at(".counterexample .op.culprit", click=True)
            for word in ("OLD", "NEW", "OLD"):
                self.assertRegex(page.evaluate(FOCUSED), f"….*{word}")
                self.assertIn(word, page.texts("#details code")[0])
                page.press("ArrowLeft")
        value = f'"{"x" * 100}"'
        self.assertEqual(self.show(does(0, "write", value), verdict="valid").texts(".op"), [f"write {value}"])

    def test_a_narrow_window(self):
        folder = Path("store/register_with_partitions/20200102T030405")
        folder.mkdir(parents=True)
        (folder / "history_of_the_run.edn").write_text(with_times(nemesis("kill") + LONG))
        self.explain_file(folder / "history_of_the_run.edn", "--html", "page.html")
        self.page.open(Path("page.html"), width=400)
        self.page.evaluate("document.querySelectorAll('details').forEach(table => table.open = true)")
        self.assertEqual(self.page.evaluate(BROKEN_WORDS), [])
        self.assertLessEqual(self.page.evaluate("document.documentElement.scrollWidth"), 400)
        self.assert_within("#history .op.culprit", "#history .lanes .track")

    def test_hostile_text_stays_text(self):
        value = f'"{HOSTILE}"'
        odd = '"\u2028\u202e\x1b\\n\udcff"'
        history = nemesis("<b>", value) + does(value, "write", f"[{value} {odd}]")
        history += does(0, "write", f"[{value} 2]") + gets(0, "read", f"[{value} {odd}]", f"[{value} nil]")
        history += does(0, "write", "[1 2]")
        Path("<img src=x>.edn").write_bytes(history.encode(errors="surrogateescape"))
        self.explain_file("<img src=x>.edn", "--html", "page.html")
        page = self.page
        page.open(Path("page.html"))
        page.point_at("#history .op")
        self.assertIn(f"process {value}", self.details())
        self.assertRegex(page.texts("#history .op")[0], r'^write "\\u2028\\u202e\\u001b\\n\\xff"$')
        self.assertEqual(page.texts("#history .op")[1], "write 2")
        self.assertEqual(page.evaluate("document.querySelectorAll('img, script, [src], [href]').length"), 2)
        self.assertIn(HOSTILE[:60], page.texts("h1")[0])
        self.assertEqual(page.evaluate("document.title"), "invalid: <img src=x>.edn")

    def test_in_a_sandboxed_frame(self):
        self.explain(LONG, "--html", "page.html")
        inner = html.escape(Path("page.html").read_text())
        frame = f'<iframe sandbox="allow-scripts" width=900 srcdoc="{inner}"></iframe>'
        Path("outer.html").write_text(f'<meta charset="utf-8"><div hidden>{frame}</div>')
        self.page.open(Path("outer.html"))
        self.page.evaluate("document.querySelector('div').hidden = false")
        self.page.enter_frame(0)
        wait_until(lambda: self.page.boxes("#history .op.culprit"))
        self.assert_within("#history .op.culprit", "#history .lanes .track")

    def test_without_script(self):
        self.explain(stale_read_of(7) + stale_read_of(9), "--html", "page.html")
        text = Path("page.html").read_text()
        Path("plain.html").write_text(text.replace("; script-src 'unsafe-inline'", ""))
        self.page.open(Path("plain.html"))
        self.page.errors.clear()  # a browser may report that the policy stopped the script
        self.assertEqual([headline[:5] for headline in self.page.texts("h1")], ["key 7", "key 9"])
        self.assertEqual(self.page.texts("td:nth-child(3)")[-3:], ["write 1", "write 2", "read → 1"])
        self.assertIn("overwritten", self.page.texts("dd")[0])
        self.assertEqual(self.page.texts("#history"), ["The timeline needs script."])

    def test_it_says_what_it_left_out(self):
        faults = "".join(nemesis("kill") + nemesis("start") for _ in range(6000))
        page = self.show(writes(10, 70010) + faults + STALE_READ + writes(10, 60007))
        self.assertRegex(
            page.texts(".omissions")[0], r"120000 of the history's 130000 .*\n.* 2000 of the nemesis's"
        )
        self.assertIn("Left out: 10000 later operations", page.texts("#history .caption")[0])
        self.assert_within("#history .op.culprit", "#history .lanes .track")
        self.assertLess(page.evaluate("document.querySelectorAll('.chart *').length"), 500)
        page.point_at(".to-failure", click=True)
        page.press("Home")
        self.assertEqual(page.texts(".left-out"), ["faults here are left out"])


class InChromium(PageTests, ExplainTest):
    browser_class = Chromium


class InFirefox(PageTests, ExplainTest):
    browser_class = Firefox


class Size(ExplainTest):
    def test_long_values_do_not_make_a_page_huge(self):
        history = "".join(does(0, "write", '"' + "'" * 1000 + f'{i}"') for i in range(5000))
        self.explain(history + STALE_READ, "--html", "page.html", "--memory", "64M")
        self.assertLess(Path("page.html").stat().st_size, 8_000_000)

    def test_failing_keys_share_the_room(self):
        valid = "".join(does(0, "write", f"[{i % 2} {i}]") for i in range(10, 30000))
        self.explain(
            valid + "".join(map(stale_read_of, range(2, 30))), "--html", "page.html", "--memory", "16M"
        )
        page = Path("page.html").read_text()
        self.assertEqual(re.findall(r"<h1>key (\d+): read", page), [str(key) for key in range(2, 30)])
        self.assertRegex(page, r"room for \d+ of the history's 30074 operations, within --memory")


if __name__ == "__main__":
    unittest.main()
