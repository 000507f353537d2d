#!/usr/bin/env python3
"""Sums up shoal-referee's results by group of cases, and fails if a result of shoalBLAS is wrong.

A speed-up is the fastest peer's time over ours. The limit is the speed-up of a library that needs one launch
and then runs at the hardware's floor. A group has a mean only if all its cases ran and were right.
"""

from __future__ import annotations

import argparse
import csv
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import TypeVar

Row = dict[str, str]
Value = TypeVar("Value")

CASE_COLUMNS = ("routine", "type", "layout", "options", "m", "n", "batch", "distribution")
STORED_MAGMA_TIMES = Path(__file__).with_name("magma.csv")
LAUNCH_US = 5.0
TOLERANCES = {"s": 1e-4, "c": 1e-4, "d": 1e-12, "z": 1e-12, "f16": 2e-3, "bf16": 1e-2}

FAMILIES = {
    "trsm and trmm": ("trsm", "trmm"),
    "gemv and ger": ("gemv", "ger"),
    "gemm": ("gemm",),
    "syrk, symm and symv": ("syrk", "herk", "symm", "hemm", "symv", "hemv"),
    "Level 1": ("axpy", "dot", "nrm2", "iamax"),
    "potrf and getrf": ("potrf", "getrf"),
    "potrs and getrs": ("potrs", "getrs"),
}
FAMILY_OF = {routine: family for family, routines in FAMILIES.items() for routine in routines}
KIND_OF = {"vbatched": "variable sizes", "batched": "batched", "plain": "one problem"}
FIXED_SIZES, SIXTEEN_BIT = "fixed sizes", "16-bit"  # gemm's own kinds
GROUPS = [
    f"{family}, {kind}" for family in FAMILIES for kind in (*KIND_OF.values(), FIXED_SIZES, SIXTEEN_BIT)
]


@dataclass
class Result:
    group: str
    floor_us: float
    nvidia_us: float | None
    magma_us: float | None
    shoal_us: float | None
    wrong: bool

    @property
    def peer_us(self) -> float | None:
        return min((time for time in (self.nvidia_us, self.magma_us) if time), default=None)


@dataclass
class Score:
    group: str
    cases: int
    right_cases: int
    mean: str
    limit: float
    worst: tuple[float, str] | None  # the speed-up and its case


def group_of(row: Row) -> str:
    family = FAMILY_OF[row["routine"]]
    if row["type"] in ("f16", "bf16"):
        return f"gemm, {SIXTEEN_BIT}"
    if family == "gemm" and row["layout"] != "vbatched":
        return f"gemm, {FIXED_SIZES}"
    return f"{family}, {KIND_OF[row['layout']]}"


def time_in(cell: str) -> float | None:
    if cell and not float(cell) > 0:
        raise ValueError(f"the time {cell} is not positive")
    return float(cell) if cell else None


def parse_result(row: Row) -> Result:
    nvidia_us, magma_us, shoal_us = (time_in(row[f"{name}_us"]) for name in ("cublas", "magma", "shoal"))
    tolerance = TOLERANCES[row["type"]]
    right = shoal_us is None or float(row["shoal_error"]) <= tolerance  # a NaN fails the comparison
    return Result(group_of(row), float(row["floor_us"]), nvidia_us, magma_us, shoal_us, wrong=not right)


def read_by_case(path: Path, parse: Callable[[Row], Value]) -> dict[str, Value]:
    """The key is the case's line, as in cases.txt."""
    try:
        reader = csv.DictReader(path.read_text(encoding="utf-8-sig", errors="replace").splitlines())
    except OSError as error:
        sys.exit(f"cannot read {path}: {error.strerror}")
    values = {}
    try:
        for row in reader:
            if None in row or None in row.values():
                raise ValueError("the row and the header differ in length")
            values[" ".join(row[column] for column in CASE_COLUMNS).strip()] = parse(row)
    except KeyError as error:
        sys.exit(
            f"{path}:{reader.line_num}: {error} is a missing column, or an unknown routine, type or layout"
        )
    except (ValueError, csv.Error) as error:
        sys.exit(f"{path}:{reader.line_num}: {error}")
    if not values:
        sys.exit(f"{path} has no cases")
    return values


def borrow_magma_times(results: dict[str, Result], path: Path) -> None:
    stored = read_by_case(path, lambda row: time_in(row["magma_us"]))
    borrowers = [case for case, result in results.items() if not result.magma_us and stored.get(case)]
    for case in borrowers:
        results[case].magma_us = stored[case]
    if borrowers:
        print(f"MAGMA's time comes from {path.name} in {len(borrowers)} cases.", file=sys.stderr)


def score_group(group: str, results: dict[str, Result]) -> Score | None:
    limits, speedups = [], []
    for case, result in results.items():
        if result.group == group and result.peer_us:
            limits.append(result.peer_us / (result.floor_us + LAUNCH_US))
            if result.shoal_us and not result.wrong:
                speedups.append((result.peer_us / result.shoal_us, case))
    if not limits:
        return None
    mean = (
        f"{geometric_mean(speedup for speedup, _ in speedups):.2f}" if len(speedups) == len(limits) else "-"
    )
    return Score(group, len(limits), len(speedups), mean, geometric_mean(limits), min(speedups, default=None))


def print_text(scores: list[Score]) -> None:
    print(f"{'Group':36}{'Cases':>7}{'Speed-up':>10}{'Limit':>7}  Worst")
    for score in scores:
        cases = f"{score.right_cases}/{score.cases}"
        worst = "{:.2f} {}".format(*score.worst) if score.worst else "-"
        print(f"{score.group:36}{cases:>7}{score.mean:>10}{score.limit:7.2f}  {worst}")


def print_markdown(scores: list[Score]) -> None:
    print("| Group | Cases | Speed-up | Limit | Worst | The worst case |\n|---|---|---|---|---|---|")
    for score in scores:
        worst = "- | -"
        if score.worst:
            speedup, case = score.worst
            bold = "**" if round(speedup, 2) < 1 else ""
            worst = f"{bold}{speedup:.2f}{bold} | `{case}`"
        print(f"| {score.group} | {score.cases} | {score.mean} | {score.limit:.2f} | {worst} |")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path, help="the CSV that shoal-referee wrote")
    parser.add_argument("--markdown", action="store_true", help="print the table of docs/performance.md")
    stored = parser.add_mutually_exclusive_group()
    stored.add_argument(
        "--stored-times",
        type=Path,
        default=STORED_MAGMA_TIMES,
        metavar="CSV",
        help="MAGMA's times, for the cases that have none in the results (default: an H100's, in magma.csv)",
    )
    stored.add_argument("--no-stored-times", action="store_true", help="use only the times in the results")
    arguments = parser.parse_args()

    results = read_by_case(arguments.results, parse_result)
    if not arguments.no_stored_times:
        borrow_magma_times(results, arguments.stored_times)
    scores = [score for group in GROUPS if (score := score_group(group, results))]
    (print_markdown if arguments.markdown else print_text)(scores)
    for case, result in results.items():
        if not result.peer_us:
            print(f"Left out, because no peer has a time: {case}", file=sys.stderr)
        if result.wrong:
            print(f"WRONG RESULT: {case}", file=sys.stderr)
    return int(any(result.wrong for result in results.values()))


if __name__ == "__main__":
    sys.exit(main())
