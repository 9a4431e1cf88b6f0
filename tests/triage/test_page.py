"""The page of triage --html and summary --html, as browsers show it."""

import json
import os
import unittest
from pathlib import Path

from browser import BROWSERS
from scripts import TriageTest
from support import MALFORMED, ROOT

STALE = "write 1; write 2; read -> 1"
HOSTILE = "</iframe></code><img src=x onerror=alert(1)><script>alert(1)</script>&amp;'"


class Page(TriageTest):
    @classmethod
    def setUpClass(cls):
        cls.browsers = []
        for start in BROWSERS:
            cls.browsers.append(start())
            cls.addClassCleanup(cls.browsers[-1].close)

    def views(self, command, *arguments, width=1280, **how):
        self.linsweep(command, "--html", "page.html", *arguments, status=1, **how)
        for browser in self.browsers:
            browser.open(Path("page.html"), width=width)
            yield browser

    def test_kinds_faults_and_a_timeline_one_click_away(self):
        path = self.write([f"@kill; {STALE}", f"@kill; @start; {STALE}", "write 1; read -> 2"])
        self.check("-o", "r.jsonl", path, status=1)
        for command, source, how in (
            ("triage", "-", {"input": Path(path).read_text()}),
            ("summary", "r.jsonl", {}),
        ):
            for page in self.views(command, source, **how):
                self.assertEqual(page.texts(".kind h3"), ["2 stale-read", "1 never-written"])
                self.assertEqual(page.texts(".faults span"), ["kill 1", "none 1"])
                self.assertEqual(page.boxes("iframe"), [])
                page.point_at(".timeline summary", click=True)
                self.assertEqual(len(page.boxes("iframe")), 1)
                page.enter_frame(0)
                page.settle()
                self.assertIn("returned 1, but only 2 was possible", page.texts("h1")[0])
                self.assertIn("read → 1", page.texts("#history .op"))

    def test_every_failure_and_error_is_listed(self):
        path = self.write([STALE] * 1200)
        for page in self.views("triage", path, *[MALFORMED] * 150):
            cells = page.evaluate(
                "[...document.querySelectorAll('td:first-child')].map(e => e.textContent.trim())"
            )
            self.assertEqual(cells[:1350], [f"'h.edn#{i}'" for i in range(1200)] + [str(MALFORMED)] * 150)
            page.point_at(".all > summary", click=True)
            self.assertEqual(page.texts(".fold summary"), ["1 to 500", "501 to 1,000", "1,001 to 1,200"])

    def test_it_fits_a_narrow_screen(self):
        for page in self.views("triage", ROOT / "datasets/recorded/etcd-serializable.edn", width=400):
            page.evaluate("document.querySelectorAll('details').forEach(e => e.open = true)")
            root = page.evaluate(
                "[document.documentElement.scrollWidth, document.documentElement.clientWidth]"
            )
            self.assertEqual(root[0], root[1])

    def test_hostile_text_stays_text(self):
        value = json.dumps(HOSTILE.replace(";", ""))
        path = self.write([f"write [{value} 1]; read [{value} nil] -> [{value} {value}]"], "<img src=x>.edn")
        finding = {
            "key": HOSTILE,
            "event": 1,
            "line": 1,
            "kind": HOSTILE,
            "sentence": HOSTILE,
            "faults": [HOSTILE],
        }
        Path("r.jsonl").write_text(
            json.dumps({"history": HOSTILE, "verdict": "invalid", "operations": 1, "invalid": [finding]})
        )
        for page in self.views("triage", path, "r.jsonl"):
            self.assertEqual(page.evaluate("document.querySelectorAll('img, script').length"), 0)
            self.assertEqual(page.texts(".kind h3"), [f"1 {HOSTILE}", "1 never-written"])
            page.enter_frame(0)
            self.assertEqual(page.evaluate("document.querySelectorAll('img').length"), 0)

    def test_a_history_that_is_gone_has_no_timeline(self):
        self.check("--explain", "all", "-o", "r.jsonl", self.write([STALE]), status=1)
        os.remove("h.edn")
        for page in self.views("summary", "r.jsonl"):
            self.assertEqual(page.texts(".kind h3"), ["1 stale-read"])
            self.assertEqual(page.texts(".note"), ["No timeline: the history cannot be read again."])


if __name__ == "__main__":
    unittest.main()
