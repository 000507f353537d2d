#!/usr/bin/env python3
"""Draws a table from shoal-bench --csv: rate against size, and the time of each call and routine."""

from __future__ import annotations

import argparse
import contextlib
import csv
import io
import math
import os
import re
import stat
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

OPTIONS = ("side", "uplo", "transA", "transB", "diag")
SIZES = ("M", "N", "K", "batch_count")
RATES = {"gflops": "GFLOP/s", "gbytes_per_s": "GB/s"}
COLUMNS = ("function", "precision", *OPTIONS, *SIZES, *RATES, "calls", "us", "vendor", "vendor_us")
LATER_COLUMNS = ("vendor_way",)  # which the first release did not write
HEADER = re.compile(r'([,;\t])[ "]*(gflops|gbytes_per_s)', re.IGNORECASE)  # they cannot both come first
GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # a thousand, or one with three decimals
MOST_SERIES = 10  # as many as there are colours
MOST_BARS = 12
MANY_POINTS = 200


class TableError(Exception):
    """The file is not a table that can be drawn."""


@dataclass(frozen=True)
class Result:
    series: str  # routine, type and options
    sizes: dict[str, float]  # those that the routine has
    rates: dict[str, float]
    calls: float
    us: float
    vendor: str
    vendor_us: float  # 0 where the vendor was not timed
    is_loop: bool = False  # the vendor has only a loop of calls

    @property
    def routine(self) -> str:
        return " ".join(self.series.split()[:2])

    @property
    def total_us(self) -> float:
        return self.calls * self.us

    @property
    def name(self) -> str:
        shape = "×".join(f"{self.sizes[size]:.0f}" for size in "MNK" if size in self.sizes)
        batch = self.sizes.get("batch_count", 1)
        return f"{self.series} {shape}" + (f", batch {batch:.0f}" if batch != 1 else "")


def read_number(row: dict[str, str], column: str, decimal_mark: str) -> float:
    if column in (*SIZES, "calls") and GROUPED.fullmatch(row[column]):
        raise TableError(f"{column} is {row[column]!r}, which reads two ways: write it with digits only")
    try:
        number = float(row[column].replace(decimal_mark, "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise TableError(f"{column} is {row[column]!r}, but must be a number such as 12.5")
    return number


def read_result(row: dict[str, str], decimal_mark: str) -> Result:
    def number(column: str) -> float:
        return read_number(row, column, decimal_mark)

    options = "".join(row[option] for option in OPTIONS)
    return Result(
        series=f"{row['function']} {row['precision']} {options}".strip(),
        sizes={size: number(size) for size in SIZES if row[size]},
        rates={rate: number(rate) for rate in RATES},
        calls=number("calls"),
        us=number("us"),
        vendor=row["vendor"],
        vendor_us=number("vendor_us") if row["vendor_us"] else 0,
        is_loop=row["vendor_way"].lower() == "loop",
    )


def read_header(cells: list[str]) -> list[str]:
    header = [cell.strip().lower() for cell in cells]
    for column in COLUMNS:
        if column.lower() not in header:
            raise TableError(f"no column {column}: give a table as shoal-bench --csv wrote it")
    return header


def read_rows(rows: Iterator[list[str]], decimal_mark: str) -> Iterator[Result]:
    """Tables may be joined. A spreadsheet's row of sums has neither a precision nor a command."""
    header = read_header(next(rows))
    for cells in rows:
        if "precision" in (cell.strip().lower() for cell in cells):
            header = read_header(cells)
            continue
        by_heading = {heading: cell.strip() for heading, cell in zip(header, cells)}
        if not by_heading.get("precision") and not by_heading.get("command"):
            continue
        if len(cells) < len(header) and "command" in header[len(cells) :]:
            raise TableError(f"the row stops before its {header[len(cells)]}, so it may be cut off")
        row = {column: by_heading.get(column.lower(), "") for column in (*COLUMNS, *LATER_COLUMNS)}
        yield read_result(row, decimal_mark)


def read_results(path: Path) -> list[Result]:
    """The header shows the separator. With any but the comma, numbers may have decimal commas."""
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    for start, line in enumerate(lines):
        if header := HEADER.search(line):
            reader = csv.reader(lines[start:], delimiter=header[1], skipinitialspace=True)
            try:
                results = list(read_rows(reader, "." if header[1] == "," else ","))
            except (TableError, csv.Error) as error:
                raise TableError(f"{path}:{start + reader.line_num}: {error}") from None
            if results:
                return results
    raise TableError(f"{path} holds no results: give a table as shoal-bench --csv wrote it")


def varying_sizes(results: list[Result]) -> list[str]:
    return [size for size in SIZES if len({r.sizes[size] for r in results if size in r.sizes}) > 1]


def split_grid(results: list[Result]) -> list[Result]:
    """Makes a sweep in several directions one curve along the first for each point of the others."""
    first, *rest = varying_sizes(results) or ["N"]
    others = [size for size in rest if any(r.sizes.get(size) != r.sizes.get(first) for r in results)]
    curves = [
        replace(
            r,
            series=r.series
            + "".join(f", {size} = {r.sizes[size]:.0f}" for size in others if size in r.sizes),
            sizes={size: value for size, value in r.sizes.items() if size not in others},
        )
        for r in results
    ]
    points = Counter(r.series for r in curves).values()
    return curves if min(points) == max(points) > 1 else results


def choose_size(results: list[Result]) -> tuple[str, Callable[[Result], float]]:
    """The x axis: whichever sizes vary, with the batch count only where no other does."""
    varying = varying_sizes(results)
    chosen = [size for size in varying if size != "batch_count"] or varying or ["N"]

    def values(result: Result) -> list[float]:
        return [result.sizes[size] for size in chosen if size in result.sizes] or [result.sizes.get("N", 1)]

    def mean(result: Result) -> float:
        return round(math.pow(math.prod(values(result)), 1 / len(values(result))), 6)

    if all(len(set(values(result))) == 1 for result in results):
        return " = ".join(chosen), mean
    return f"geometric mean of {', '.join(chosen)}", mean


def draw_rates(axes: Axes, results: list[Result], rate: str) -> None:
    results = split_grid(results)
    label, size_of = choose_size(results)
    by_series = defaultdict(list)
    for result in sorted(results, key=size_of):
        by_series[result.series].append(result)
    ranked = sorted(by_series.values(), key=lambda series: -sum(result.total_us for result in series))

    is_crowded = len(results) > MANY_POINTS
    for place, series in enumerate(ranked[:MOST_SERIES]):
        sizes = [size_of(result) for result in series]
        is_sweep = len(set(sizes)) == len(sizes) and (not is_crowded or len(varying_sizes(series)) == 1)
        rates = [result.rates[rate] for result in series]
        style = f"C{place}o{'-' if is_sweep else ''}"
        axes.plot(
            sizes, rates, style, markersize=2 if is_crowded else 4, label=series[0].series, clip_on=False
        )
        peers = [result for result in series if result.vendor_us]
        if peers:
            sizes = [size_of(result) for result in peers]
            rates = [result.rates[rate] * result.us / result.vendor_us for result in peers]
            name = f"{series[0].series}, {peers[0].vendor}{' loop' if all(r.is_loop for r in peers) else ''}"
            style = f"C{place}x{'--' if is_sweep else ''}"
            axes.plot(sizes, rates, style, alpha=0.6, markersize=3 if is_crowded else 6, label=name)

    shown = (
        "" if len(ranked) <= MOST_SERIES else f" (the {MOST_SERIES} of {len(ranked)} kinds with most time)"
    )
    if all(size_of(result) > 0 for result in results):
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:.0f}")
    axes.set(title=f"Rate against size{shown}", xlabel=label, ylabel=RATES[rate])
    if is_crowded and any(result.rates[rate] for result in results):
        axes.set_yscale("log", nonpositive="mask")
    else:
        axes.set_ylim(0, None)
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))


def time_shares(results: list[Result]) -> list[tuple[str, float]]:
    """Percentages, largest first, with the tail as one."""
    total = sum(result.total_us for result in results) or 1
    ranked = sorted(results, key=lambda result: -result.total_us)
    shares = [(result.name, 100 * result.total_us / total) for result in ranked]
    if len(shares) <= MOST_BARS + 1:
        return shares
    tail = shares[MOST_BARS:]
    return [*shares[:MOST_BARS], (f"{len(tail)} others", sum(share for _, share in tail))]


def draw_shares(axes: Axes, results: list[Result]) -> None:
    names, shares = zip(*time_shares(results))
    axes.bar_label(axes.barh(range(len(shares)), shares, tick_label=names), fmt="%.1f", padding=2)
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.tick_params(axis="y", labelsize="small")
    axes.set(title="Time by call", xlabel="share of the total time (%)")


@dataclass(frozen=True)
class Total:
    name: str
    ms: float
    vendor_ms: float  # 0 without a fair baseline


def routine_totals(results: list[Result]) -> list[Total]:
    """Largest first, with the tail as one. Calls with no fair baseline stand apart from those with one."""
    is_compared = any(result.vendor_us for result in results)
    by_name = defaultdict(list)
    for result in results:
        remark = " (vendor loops)" if result.is_loop else "" if result.vendor_us else " (not compared)"
        by_name[result.routine + remark * is_compared].append(result)
    totals = [
        Total(
            name,
            sum(result.total_us for result in group) / 1000,
            sum(result.calls * result.vendor_us for result in group if not result.is_loop) / 1000,
        )
        for name, group in by_name.items()
    ]
    totals.sort(key=lambda total: -total.ms)
    if len(totals) <= MOST_BARS + 1:
        return totals
    tail = totals[MOST_BARS:]
    return [*totals[:MOST_BARS], Total(f"{len(tail)} others", sum(total.ms for total in tail), 0)]


def draw_routines(axes: Axes, results: list[Result]) -> None:
    totals = routine_totals(results)
    peers = {place: total for place, total in enumerate(totals) if total.vendor_ms and total.ms}
    height = 0.4 if peers else 0.8
    ours = axes.barh(range(len(totals)), [total.ms for total in totals], height, label="shoalBLAS")
    axes.bar_label(ours, fmt="%.3g", padding=2, fontsize="small")
    if peers:
        vendor = next(result.vendor for result in results if result.vendor_us)
        places, times = [place + height for place in peers], [total.vendor_ms for total in peers.values()]
        labels = [f"{total.vendor_ms:.3g} ({total.vendor_ms / total.ms:.2f}×)" for total in peers.values()]
        axes.bar_label(axes.barh(places, times, height, label=vendor), labels, padding=2, fontsize="small")
        axes.legend(fontsize="small", loc="lower right")
    axes.set_yticks(range(len(totals)), [total.name for total in totals], fontsize="small")
    axes.invert_yaxis()
    axes.margins(x=0.25)
    axes.set(title="Time by routine", xlabel="total time of all calls (ms)")


def draw(results: list[Result], rate: str, kind: str) -> bytes:
    from matplotlib.figure import Figure  # here, so that --help works without it

    figure = Figure(figsize=(14, 10), layout="constrained")
    rows = figure.add_gridspec(2)
    top, bottom = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
    draw_rates(top.add_subplot(), results, rate)
    draw_routines(bottom.add_subplot(1, 2, 1), results)
    draw_shares(bottom.add_subplot(1, 2, 2), results)
    picture = io.BytesIO()
    figure.savefig(picture, format=kind, dpi=120)
    return picture.getvalue()


def is_standard_output(path: Path) -> bool:
    return path.exists() and os.path.samestat(path.stat(), os.fstat(1))


def is_stream(path: Path) -> bool:
    """A device, a pipe or an open descriptor, which cannot be replaced."""
    if not path.exists() or path.is_dir():
        return False
    return not path.is_file() or path.parent == Path("/dev/fd") or is_standard_output(path)


def replace_file(path: Path, contents: bytes) -> None:
    """Leaves the old file whole if the write fails. A symbolic link and the old file's mode are kept."""
    if is_stream(path):
        with open(os.dup(1) if is_standard_output(path) else path, "ab") as stream:
            stream.write(contents)
        return
    target = Path(os.path.realpath(path))
    mask = os.umask(0)
    os.umask(mask)
    mode = 0o666 & ~mask
    with (
        contextlib.suppress(FileNotFoundError),
        target.open("r+b"),
    ):  # a rename would not see that it is read-only
        mode = stat.S_IMODE(target.stat().st_mode)
    with tempfile.TemporaryDirectory(prefix=".shoal-", dir=target.parent) as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(mode)
        draft.replace(target)


def plot(table: Path, output: Path, rate: str) -> None:
    results = read_results(table)
    if not output.suffix and not is_stream(output):
        output = output.with_suffix(".png")
    if output.is_file() and output.samefile(table):
        raise TableError(f"{output} is the table itself: name another output with -o")
    picture = draw(results, rate, output.suffix[1:].lower() or "png")
    try:
        replace_file(output, picture)
    except OSError as error:
        raise OSError(f"cannot write {output}: {error.strerror}") from None
    if not is_standard_output(output):
        print(output)


def main() -> None:
    parser = argparse.ArgumentParser(prog="shoal-plot", description=__doc__)
    parser.add_argument("table", type=Path, help="a file from shoal-bench --csv")
    parser.add_argument(
        "-o", "--output", type=Path, help="a .png, .svg or .pdf (default: the table's, as .png)"
    )
    parser.add_argument("--bandwidth", action="store_true", help="draw GB/s, not GFLOP/s")
    arguments = parser.parse_args()
    try:
        output = arguments.output or arguments.table.with_suffix(".png")
        plot(arguments.table, output, "gbytes_per_s" if arguments.bandwidth else "gflops")
    except ImportError as error:
        sys.exit(f"shoal-plot: {error}. Install matplotlib for {sys.executable}")
    except (TableError, OSError, ValueError) as error:
        sys.exit(f"shoal-plot: {error}")


if __name__ == "__main__":
    main()
