"""The HTML page, as a browser shows it from a local file."""

import unittest
from pathlib import Path

from browser import Chromium
from histories import STALE_READ, ExplainTest, does, gets, record

LARGEST_PAGE = 2_000_000
HOSTILE = "</style></title></span><img src=x onerror=alert(1)><script>alert(1)</script>&amp;'"


class Page(ExplainTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Chromium()
        cls.addClassCleanup(cls.browser.close)

    def show(self, history, *options, verdict="invalid"):
        self.explain(history, "--html", "page.html", *options, verdict=verdict)
        self.assertLess(Path("page.html").stat().st_size, LARGEST_PAGE)
        self.browser.open(Path("page.html"))
        return self.browser

    def test_a_failure(self):
        nemesis = record(":nemesis", "info", "partition")
        page = self.show(does(3, "write", 7, "info") + nemesis + does(4, "write", 8, "fail") + STALE_READ)
        self.assertEqual(
            page.texts("h1"), ["read by process 2, lines 10-11, returned 1, but only 2 or 7 was possible"]
        )
        self.assertEqual(page.texts("#counterexample .op"), ["write 1", "write 2", "read → 1"])
        self.assertEqual(page.texts("#counterexample .lane b"), ["process 0", "process 1", "process 2"])
        first, second, third = page.boxes("#counterexample .op")
        self.assertTrue(first["right"] < second["left"] < second["right"] < third["left"])
        self.assertTrue(first["bottom"] < second["top"] < third["top"])
        self.assertEqual(page.texts("#history .state")[-2:], ["1", "2"])
        for kind, label in (("op.crashed", "write 7"), ("op.failed", "write 8"), ("nemesis", ":partition")):
            self.assertEqual(page.texts(f"#history .{kind}"), [label])

    def test_each_point_lies_within_its_operation(self):
        history = (
            record(0, "invoke", "write", 1) + does(1, "write", 2) + gets(2, "read", 2) + gets(3, "read", 1)
        )
        page = self.show(history + record(0, "ok", "write", 1), verdict="valid")
        points, bars = page.boxes(".track > i"), page.boxes(".op")
        self.assertEqual(len(points), 4)
        for point, bar in zip(points, bars, strict=True):
            self.assertTrue(bar["left"] < point["left"] < point["right"] < bar["right"])
        self.assertEqual(sorted(range(4), key=lambda process: points[process]["left"]), [1, 2, 0, 3])

    def test_details_on_hover_and_on_focus(self):
        page = self.show(STALE_READ)
        page.point_at("h1")
        self.assertEqual(page.texts("aside"), [])
        page.point_at("#history .op.culprit")
        self.assertRegex(page.texts("aside")[0], r"(?s)process 2, lines 5-6.*the state while it is open is 2")
        page.point_at("h1")
        page.evaluate("document.querySelector('.op').focus()")
        self.assertIn("process 0, lines 1-2", page.texts("aside")[0])

    def test_it_opens_at_the_failure_and_zooms(self):
        page = self.show("".join(does(i % 3, "write", i + 10) for i in range(500)) + STALE_READ)
        widths = []
        for level in ("100", "200", "fit"):
            page.point_at(f"#history label:has([value='{level}'])", click=True)
            (chart,), (culprit,) = page.boxes("#history .chart"), page.boxes("#history .op.culprit")
            self.assertTrue(chart["left"] < culprit["left"] < culprit["right"] <= chart["right"])
            widths.append(page.boxes("#history .plot")[0]["width"])
        self.assertTrue(widths[2] <= chart["width"] < widths[0] < widths[1] / 1.8)

    def test_hostile_text_stays_text(self):
        value = f'"{HOSTILE}"'
        history = record(":nemesis", "info", "<b>", value) + does(value, "write", f"[{value} {value}]")
        history += does(0, "write", f"[{value} 2]") + gets(0, "read", f"[{value} {value}]", f"[{value} nil]")
        Path("<img src=x>.edn").write_text(history)
        self.explain_file("<img src=x>.edn", "--html", "page.html")
        self.browser.open(Path("page.html"))
        self.assertEqual(self.browser.boxes("img, script, [onerror], [src], [href]"), [])
        self.assertIn(HOSTILE[:60], self.browser.texts("h1")[0])
        self.assertEqual(self.browser.evaluate("document.title"), "invalid: <img src=x>.edn")

    def test_the_page_stays_small(self):
        def bulky(i):
            return '"' + "'" * 300 + f'{i}"'

        history = "".join(
            does(bulky(i), "write", bulky(i)) + record(":nemesis", "info", "go", bulky(i))
            for i in range(3000)
        )
        self.assertGreater(len(self.show(history, verdict="valid").boxes(".op")), 100)
        self.assertEqual(len(self.show(history + STALE_READ).boxes(".op.culprit")), 2)


if __name__ == "__main__":
    unittest.main()
