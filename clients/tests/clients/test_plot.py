"""shoal-plot, on tables that shoal-bench writes."""

import dataclasses
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import shoal_plot
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parents[3]


def run_python(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-B", *arguments], capture_output=True, encoding="latin-1", **options
    )


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


class Plot(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.table = Path(folder.name, "sweep.csv")
        flags = ["-f", "trsm", "-m", "2..16..1", "-n", "3", "-i", "1", "--csv", self.table]
        subprocess.run([os.environ["SHOAL_BENCH"], *flags], check=True, capture_output=True)

    def run_plot(self, *flags, **options):
        return run_python(shoal_plot.__file__, self.table, *flags, **options)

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

    def test_sums_each_routine_by_its_calls_and_draws_no_bar_for_a_loop(self):
        first = dataclasses.replace(shoal_plot.read_results(self.table)[0], calls=1000, vendor="cuBLAS")
        results = [
            dataclasses.replace(first, us=1, vendor_us=5),
            dataclasses.replace(first, us=2, vendor_us=1, series="trsm f32_r RLTU"),
            dataclasses.replace(first, us=4, vendor_us=900, is_loop=True),
        ]
        axes = Figure().add_subplot()
        shoal_plot.draw_routines(axes, results)
        names = [label.get_text() for label in axes.get_yticklabels()]
        self.assertEqual(names, ["trsm f32_r (vendor loops)", "trsm f32_r"])
        self.assertEqual([bar.get_width() for bar in axes.patches], [4, 3, 6])

    def test_reads_the_vendors_way(self):
        self.table.write_text(self.table.read_text().replace('",,\n', '",loop,f\n', 1))
        self.assertEqual([r.is_loop for r in shoal_plot.read_results(self.table)[:2]], [True, False])

    def test_a_thousand_shapes_give_few_bars(self):
        first = shoal_plot.read_results(self.table)[0]
        results = [dataclasses.replace(first, series=f"f{i % 40} s", us=1, calls=1000) for i in range(1000)]
        totals = shoal_plot.routine_totals(results)
        self.assertEqual((len(totals), totals[-1].name, totals[-1].ms), (13, "28 others", 700))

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

    def test_refuses_a_row_that_could_be_misread(self):
        whole = self.table.read_text()
        for text, message in [
            (whole.replace(",N,3,3,", ",N,1.024,3,"), "sweep.csv:3: M is '1.024', which reads two ways"),
            (whole[: whole.rindex(",,,,,")], "sweep.csv:16: the row stops before its vendor"),
        ]:
            self.table.write_text(text)
            with self.assertRaisesRegex(shoal_plot.TableError, message):
                shoal_plot.read_results(self.table)

    def test_each_of_two_joined_tables_has_its_own_header(self):
        expected, text = shoal_plot.read_results(self.table), self.table.read_text()
        self.table.write_text(text + "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines()))
        self.assertEqual(shoal_plot.read_results(self.table), 2 * expected)

    def test_reads_the_table_of_the_first_release_whose_columns_start_todays(self):
        released = ROOT / "clients/tests/released_files/results.csv"
        results = shoal_plot.read_results(released)
        self.assertEqual([r.us for r in results], [76.4107, 23.8531, 16.8049, 3963.59])
        self.assertEqual(results[1].name, "gemm_strided_batched f64_r NT 6×7×8, batch 3")
        self.assertTrue(self.table.read_text().startswith(released.read_text().splitlines()[0] + ","))

    def test_a_failed_write_keeps_the_old_picture_and_makes_no_new_one(self):
        old = self.table.with_name("old.svg")
        old.write_text("what was there")
        for output in (old, self.table.with_name("new.png")):
            run = self.run_plot("-o", output, preexec_fn=limit_file_size)
            self.assertEqual(run.returncode, 1)
            self.assertIn(f"cannot write {output}: File too large", run.stderr)
        self.assertEqual(old.read_text(), "what was there")
        self.assertEqual(sorted(self.table.parent.iterdir()), [old, self.table])

    def test_a_failed_write_keeps_the_picture_of_the_manual(self):
        copy = self.table.parent
        for folder in ("scripts", "docs", "clients/bench/plot"):
            shutil.copytree(ROOT / folder, copy / folder)
        script, picture = copy / "scripts/plot_performance.py", copy / "docs/performance.svg"
        picture.write_text("what was there")
        self.assertIn("File too large", run_python(script, preexec_fn=limit_file_size).stderr)
        self.assertEqual(picture.read_text(), "what was there")
        self.assertEqual(run_python(script).returncode, 0)
        self.assertIn("Hardware limit", picture.read_text())

    def test_keeps_a_link_and_a_mode(self):
        old, link = self.table.with_name("old"), self.table.with_name("link.svg")
        old.touch(0o640)
        link.symlink_to("old")
        self.assertEqual(self.run_plot("-o", link).returncode, 0)
        self.assertEqual((link.is_symlink(), old.stat().st_mode & 0o777), (True, 0o640))
        self.assertIn("</svg>", old.read_text())

    def test_writes_to_devices_and_pipes(self):
        self.assertRegex(self.run_plot("-o", "/dev/stdout").stdout, r"(?s)\A\x89PNG.*IEND....\Z")
        self.assertEqual(self.run_plot("-o", "/dev/null").stdout, "/dev/null\n")
        self.assertIn("cannot write /dev/full: No space", self.run_plot("-o", "/dev/full").stderr)

    def test_never_writes_over_its_table(self):
        text = self.table.read_text()
        self.table.with_suffix(".png").symlink_to(self.table)
        run = self.run_plot()
        self.assertEqual((run.returncode, self.table.read_text()), (1, text))
        self.assertIn("is the table itself", run.stderr)


if __name__ == "__main__":
    unittest.main()
