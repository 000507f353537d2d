"""shoal-plot, on tables that shoal-bench writes."""

import dataclasses
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import shoal_plot
from matplotlib.figure import Figure


class Plot(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.table = Path(folder.name, "sweep.csv")
        flags = ["-f", "trsm", "-m", "2..16..1", "-n", "3", "-i", "1", "--csv", self.table]
        subprocess.run([os.environ["SHOAL_BENCH"], *flags], check=True, capture_output=True)

    def run_plot(self):
        return subprocess.run(
            [sys.executable, shoal_plot.__file__, self.table], capture_output=True, text=True
        )

    def test_writes_a_picture_beside_the_table(self):
        self.assertEqual(self.run_plot().returncode, 0)
        self.assertEqual(self.table.with_suffix(".png").read_bytes()[:4], b"\x89PNG")

    def test_draws_the_peer_against_the_size_that_varies(self):
        results = shoal_plot.read_results(self.table)
        results = [dataclasses.replace(r, vendor="cuBLAS", vendor_us=2 * r.us) for r in results]
        axes = Figure().add_subplot()
        shoal_plot.draw_rates(axes, results, "gflops")
        ours, theirs = axes.lines
        self.assertEqual(axes.get_xlabel(), "M")
        self.assertEqual(list(ours.get_xdata()), list(range(2, 17)))
        self.assertAlmostEqual(theirs.get_ydata()[-1] / ours.get_ydata()[-1], 0.5)

    def test_weighs_shares_by_calls_and_gathers_the_tail(self):
        results = [dataclasses.replace(r, us=1) for r in shoal_plot.read_results(self.table)]
        results[5] = dataclasses.replace(results[5], calls=86)
        shares = shoal_plot.time_shares(results)
        self.assertEqual((shares[0], shares[-1]), (("trsm f32_r LUNN 7×3", 86), ("3 others", 3)))

    def test_draws_a_curve_for_each_row_of_a_grid(self):
        rows = shoal_plot.read_results(self.table)
        grid = [dataclasses.replace(r, sizes={**r.sizes, "N": n}) for r in rows for n in (3, 6)]
        axes = Figure().add_subplot()
        shoal_plot.draw_rates(axes, grid, "gflops")
        self.assertEqual(axes.get_xlabel(), "M")
        self.assertEqual([line.get_label()[-5:] for line in axes.lines], ["N = 3", "N = 6"])

    def test_reads_a_table_that_a_spreadsheet_saved_again(self):
        expected = shoal_plot.read_results(self.table)
        text = self.table.read_text().replace(",", ";").replace(".", ",").replace("function", "Function")
        self.table.write_text(f"\ufeffMy sweep\n\n{text}Total;;;;;;;135;45;;15;15;9;1;9;9\n")
        self.assertEqual(shoal_plot.read_results(self.table), expected)

    def test_takes_columns_in_any_order(self):
        expected = shoal_plot.read_results(self.table)
        rows = (line.split(",")[::-1] for line in self.table.read_text().splitlines())
        self.table.write_text("\n".join(map(",".join, rows)))
        self.assertEqual(shoal_plot.read_results(self.table), expected)

    def test_names_the_line_of_a_bad_number(self):
        self.table.write_text(self.table.read_text().replace(",N,3,3,", ",N,x,3,"))
        run = self.run_plot()
        self.assertEqual(run.returncode, 1)
        self.assertIn("sweep.csv:3: M is 'x'", run.stderr)


if __name__ == "__main__":
    unittest.main()
