"""Every history in datasets/ gets the verdict of its manifest, on OpenCL and on the host."""

import csv
import shlex
import unittest
from collections import defaultdict

from support import ROOT, ProgramTest, parse_lines

DATASETS = ROOT / "datasets"
EXIT_STATUSES = {"invalid": 1, "error": 3, "unknown": 2, "valid": 0}  # the first that applies


def manifest_rows():
    with (DATASETS / "manifest.tsv").open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield {**row, "path": str(DATASETS / row["path"])}


def detail(result, expected):
    """The result's own version of a detail such as keys=7 or line=3."""
    if expected.startswith("keys="):
        return "keys=" + ",".join(sorted(str(finding["key"]) for finding in result.get("invalid", [])))
    return f"line={result.get('error', {}).get('line')}" if expected else ""


class Datasets(ProgramTest):
    def test_verdicts_are_the_manifests_on_every_device(self):
        batches = defaultdict(list)
        for row in manifest_rows():
            batches[row["flags"]].append(row)
        self.assertTrue(batches)
        for flags, rows in batches.items():
            with self.subTest(flags):
                verdicts = {row["verdict"] for row in rows}
                status = next(code for verdict, code in EXIT_STATUSES.items() if verdict in verdicts)
                arguments = ["check", "--json", *shlex.split(flags), *(row["path"] for row in rows)]
                on_host = self.linsweep(*arguments, "--device", "host", status=status).stdout
                for row, result in zip(rows, parse_lines(on_host), strict=True):
                    self.assertEqual(
                        (result["history"], result["verdict"], detail(result, row["detail"])),
                        (row["path"], row["verdict"], row["detail"]),
                    )
                self.assertEqual(self.linsweep(*arguments, "--device", "cpu", status=status).stdout, on_host)

    def test_every_history_is_in_the_manifest(self):
        listed = {row["path"] for row in manifest_rows()}
        self.assertEqual({str(path) for path in DATASETS.glob("*/*")} - listed, set())


if __name__ == "__main__":
    unittest.main()
