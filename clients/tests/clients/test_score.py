"""The scoreboard's score.py, on results whose sums are known."""

import csv
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SCOREBOARD = ROOT / "benchmarks/scoreboard"
HEADER = (
    "routine,type,layout,options,m,n,batch,distribution,floor_us,"
    "cublas_us,cublas_error,magma_us,magma_error,shoal_us,shoal_error"
)
EIGHT_TIMES_AS_FAST = "trsm,d,batched,LLN,5,5,10,,5.0,900.0,0e+00,80.0,1e-16,10.0,1e-16"
HALF_AS_FAST = "trmm,s,batched,LLN,7,7,10,,5.0,20.0,0e+00,30.0,1e-07,40.0,1e-07"


def listed_cases():
    lines = (SCOREBOARD / "cases.txt").read_text().splitlines()
    return [(line.split() + [""])[:8] for line in lines if line and not line.startswith("#")]


def first_table(markdown):
    """The header, and each group with its count of cases."""
    header, _, *rows = markdown[markdown.index("| Group |") :].split("\n\n")[0].splitlines()
    return header, [tuple(row.split("|")[1:3]) for row in rows]


class Score(unittest.TestCase):
    def score(self, rows, *flags, encoding="utf-8", line_end="\n"):
        with tempfile.TemporaryDirectory() as folder:
            results = Path(folder, "results.csv")
            results.write_bytes(line_end.join([HEADER, *rows, ""]).encode(encoding))
            command = [sys.executable, "-B", SCOREBOARD / "score.py", results, *flags]
            return subprocess.run(command, capture_output=True, text=True)

    def test_the_fastest_peer_counts_in_a_geometric_mean(self):
        rows = [EIGHT_TIMES_AS_FAST, HALF_AS_FAST]
        run = self.score(rows, "--markdown")
        self.assertEqual(run.returncode, 0)
        self.assertIn("batched | 2 | 2.00 | 4.00 | **0.50** | `trmm s batched LLN 7 7 10` |", run.stdout)
        self.assertRegex(self.score(rows).stdout, "batched +2/2 +2.00 +4.00 +0.50 trmm s batched LLN 7 7 10")

    def test_a_wrong_result_fails_and_leaves_its_group_without_a_mean(self):
        for error in ("2e-12", "inf", "-nan"):
            run = self.score([HALF_AS_FAST, f"trsm,d,batched,LLN,5,5,10,,5.0,80.0,0e+00,,,10.0,{error}"])
            self.assertEqual(run.returncode, 1)
            self.assertRegex(run.stdout, "batched +1/2 +- ")
            self.assertIn("WRONG RESULT: trsm d batched LLN 5 5 10", run.stderr)

    def test_a_stored_time_only_fills_a_gap(self):
        row = "trsm,s,batched,LLN,8,8,400000,,87.5,,,{},,147.0,1e-07"  # magma.csv has 294.0
        self.assertRegex(self.score([row.format("")]).stdout, "1/1 +2.00 ")
        self.assertRegex(self.score([row.format("441.0")]).stdout, "1/1 +3.00 ")
        run = self.score([row.format("")], "--no-stored-times")
        self.assertNotIn("trsm", run.stdout)
        self.assertIn("no peer has a time: trsm s batched LLN 8 8 400000", run.stderr)

    def test_every_stored_time_is_of_a_listed_case(self):
        _, *rows = csv.reader((SCOREBOARD / "magma.csv").read_text().splitlines())
        self.assertTrue(rows)
        cases = listed_cases()
        self.assertEqual([row for row in rows if row[:8] not in cases], [])

    def test_the_listed_cases_make_the_groups_of_the_docs(self):
        run = self.score([",".join(case) + ",1.0,2.0,0,,,1.0,0" for case in listed_cases()], "--markdown")
        header, groups = first_table(run.stdout)
        documented_header, documented_groups = first_table((ROOT / "docs/performance.md").read_text("utf-8"))
        self.assertEqual(header, documented_header)
        self.assertEqual(groups, documented_groups)

    def test_crlf_and_a_byte_order_mark_change_nothing(self):
        run = self.score([HALF_AS_FAST], encoding="utf-8-sig", line_end="\r\n")
        self.assertEqual((run.returncode, run.stdout), (0, self.score([HALF_AS_FAST]).stdout))

    def test_a_bad_row_is_named_with_its_cause(self):
        for row, cause in (
            (HALF_AS_FAST.replace("trmm", "trxx"), "'trxx'"),
            (HALF_AS_FAST.replace("40.0", "slow"), "'slow'"),
            (HALF_AS_FAST.replace("40.0", "0.0"), "not positive"),
            (HALF_AS_FAST[:30], "differ in length"),
        ):
            run = self.score([EIGHT_TIMES_AS_FAST, row])
            self.assertEqual((run.returncode, run.stdout), (1, ""))
            self.assertRegex(run.stderr, f"results.csv:3: .*{cause}")


if __name__ == "__main__":
    unittest.main()
