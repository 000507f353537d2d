#!/usr/bin/env python3
"""Compares seeded random calls with the vendor's library. Each result is verified, and timed by shoal-bench.

Sizes are log-uniform, and some are powers of two. A batch is drawn only where the vendor has a batched form,
since a loop of plain calls is no fair baseline.
"""

from __future__ import annotations

import argparse
import csv
import math
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

from nvidia_functions import deciding_sizes
from routines import ROUTINES, mixed
from routines.model import (
    Argument,
    Either,
    Kind,
    Layout,
    Operand,
    Quirk,
    Role,
    Routine,
    Rules,
    Storage,
    Structure,
)

SOLVERS = {"potrf", "potrs", "potri", "getrf", "getrs", "getri_outofplace"}
# The vendor lacks these. The rotations have no sizes to draw.
LEFT_OUT = {"gemmt", "trtri", "trtri_diag", "trsm_inv", "trsm_outofplace", "rotg", "rotmg", "rotm"}
LEFT_OUT |= {each.name for each in ROUTINES if each.rules is Rules.LAPACK} - SOLVERS
LEFT_OUT |= {each.name for each in mixed.ROUTINES}  # only s, d, c and z are drawn
BATCHED_BY_VENDOR = {"gemm", "gemv", "trsm"} | (SOLVERS - {"potri"})
ELEMENT_BYTES = {"s": 4, "d": 8, "c": 8, "z": 16}
BEHIND = 1 / 1.05
CALLS_IN_A_ROUND = 300
SIZE_RANGES = ((1, 8), (9, 32), (33, 128), (129, 512), (513, 2048), (2049, 2**16), (2**16 + 1, 2**63 - 1))


@dataclass(frozen=True)
class Limits:
    plain_size: int
    batched_size: int
    batch: int
    megabytes: float


def log_uniform(draw: random.Random, least: int, most: int) -> int:
    size = int(math.exp(draw.uniform(math.log(least), math.log(most + 1))))
    return max(least, 2 ** int(math.log2(size))) if draw.random() < 0.15 else size


def option_letters(routine: Routine, kind: Kind, letter: str) -> str:
    if kind is not Kind.OPERATION:
        return {Kind.SIDE: "LR", Kind.FILL: "LU", Kind.DIAGONAL: "NU"}[kind]
    if Quirk.NO_PLAIN_TRANSPOSE in routine.quirks:
        return "NC"
    return "NT" if letter in "sd" or Quirk.NO_CONJUGATE_TRANSPOSE in routine.quirks else "NTC"


def extent(size: Argument | Either | None, values: dict[str, object]) -> int:
    if isinstance(size, Either):
        size = size.usual if values[size.option.flag] in ("L", "N") else size.other
    return int(str(values[size.flag])) if size else 1


def stored_rows(operand: Operand, values: dict[str, object]) -> int:
    if operand.storage is not Storage.BAND:
        return extent(operand.rows, values)
    return 1 + sum(int(str(values.get(flag, 0))) for flag in ("-k", "--kl", "--ku"))


def draw_arguments(draw: random.Random, routine: Routine, letter: str, largest: int) -> dict[str, object]:
    values: dict[str, object] = {}
    is_band = any(operand.storage is Storage.BAND for operand in routine.operands)
    for argument in routine.arguments_of(Layout.PLAIN):
        if argument.kind is Kind.SIZE:
            counts_diagonals = is_band and argument.field not in ("m", "n")
            most = int(str(values["-n"])) if counts_diagonals else largest
            values[argument.flag] = log_uniform(draw, 1, most) - counts_diagonals
        elif argument.kind in (Kind.SIDE, Kind.FILL, Kind.OPERATION, Kind.DIAGONAL):
            values[argument.flag] = draw.choice(option_letters(routine, argument.kind, letter))
        elif argument.kind is Kind.SCALAR and argument.flag:
            values[argument.flag] = draw.choice((1, -1, 0.75) if argument.name != "beta" else (0, 1, 0.5))
        elif argument.kind is Kind.LEADING:
            padding = draw.choice((0, 0, 1, 3, 8))
            values[argument.flag] = stored_rows(routine.operand_of(argument), values) + padding
    return values


def draw_call(draw: random.Random, routines: list[Routine], limits: Limits) -> str:
    routine = draw.choice(routines)
    letter = draw.choice([x for x in routine.types if x in ("sd" if routine.name == "spr" else "sdcz")])
    is_batched = routine.name in BATCHED_BY_VENDOR and draw.random() < 0.5
    has_matrix = any(
        operand.structure is not Structure.VECTOR and operand.rows for operand in routine.operands
    )
    largest = limits.batched_size if is_batched else limits.plain_size
    while True:
        values = draw_arguments(
            draw, routine, letter, largest if has_matrix or largest < 1000 else largest**2
        )
        if is_batched and routine.name == "getrf":  # the vendor's batches are square
            values["-n"] = values["-m"]
        count = log_uniform(draw, min(8, limits.batch), limits.batch) if is_batched else 1
        elements = sum(stored_rows(each, values) * extent(each.columns, values) for each in routine.operands)
        if count * elements * ELEMENT_BYTES[letter] <= limits.megabytes * 1e6:
            break
    if is_batched:
        values["--batch_count"] = count
    if Quirk.IN_PLACE_BY_DEFAULT in routine.quirks:
        values["--outofplace"] = ""
    if routine.operands[-1].role is Role.RESULT and not has_matrix:
        values["--pointer_mode"] = "device"  # else both libraries only wait for the result
    function = routine.name_in(letter) + ("_batched" if is_batched else "")
    return " ".join(["shoal-bench -f", function, *(f"{flag} {value}" for flag, value in values.items())])


def summary(name: str, speedups: list[float]) -> str:
    behind = sum(each < BEHIND for each in speedups) / len(speedups)
    return f"{name:24} {len(speedups):6} {geometric_mean(speedups):8.2f} {behind:8.1%} {min(speedups):8.2f}"


def report(compared: list[dict[str, str]], worst_count: int) -> None:
    by_function = defaultdict(list)
    for row in compared:
        by_function[row["function"]].append(float(row["speedup"]))
    print(f"{'function':24} {'calls':>6} {'mean':>8} {'behind':>8} {'worst':>8}")
    for name, speedups in sorted(by_function.items()):
        print(summary(name, speedups))
    print(summary("all", [float(row["speedup"]) for row in compared]) if compared else "nothing was compared")
    for row in sorted(compared, key=lambda row: float(row["speedup"]))[:worst_count]:
        print(f"{float(row['speedup']):5.2f} {float(row['us']):9.1f} us  {row['command']}")


def write_speedups(rows: list[dict[str, str]], path: Path) -> None:
    """shoal-run's table: the speed-ups of each routine, plain and batched, in each range of sizes."""
    by_name = {routine.name_in(letter): routine for routine in ROUTINES for letter in routine.types}
    found = defaultdict(list)
    for row in rows:
        words = row["call"].split()
        call = dict(zip(words, words[1:]))
        name, batched, _ = call["-f"].partition("_batched")
        size = max(int(call[each.flag]) for each in deciding_sizes(by_name[name], call.get("--side", "L")))
        least, most = next(pair for pair in SIZE_RANGES if size <= pair[1])
        found[by_name[name].name + batched, least, most].append(float(row["speedup"]))
    with path.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(("routine", "from", "to", "calls", "mean", "worst"))
        for key, each in sorted(found.items()):
            table.writerow((*key, len(each), f"{geometric_mean(each):.2f}", f"{min(each):.2f}"))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "routines", nargs="*", help="default: all that the vendor has. Repeat one to weigh it more"
    )
    parser.add_argument("--bench", default="shoal-bench", help="the program to run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--calls", type=int, default=600)
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no more calls after this long")
    parser.add_argument("--small", action="store_true", help="sizes to 128, in batches of up to 64")
    parser.add_argument("--timing", choices=("alone", "chain", "graph", "host"), default="alone")
    parser.add_argument("--megabytes", type=float, default=400, help="the most that a call's operands take")
    parser.add_argument("--worst", type=int, default=10, help="how many of the slowest calls to show")
    parser.add_argument("--csv", type=Path, help="keep shoal-bench's table")
    parser.add_argument("--speedups", type=Path, help="write the table by which shoal-run takes calls")
    parser.add_argument("--dry-run", action="store_true", help="only print the calls")
    arguments = parser.parse_args()
    for name in set(arguments.routines) - {routine.name for routine in ROUTINES}:
        parser.error(f"there is no routine {name}")
    return arguments


def compare(calls: list[str], arguments: argparse.Namespace) -> tuple[list[dict[str, str]], int]:
    """The rows of the calls that had a fair baseline, each with its `call`, and shoal-bench's status."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "results.csv"
        iterations = "5" if arguments.timing == "alone" else "50"
        flags = ["--compare", "-v", "1", "--timing", arguments.timing, "-i", iterations, "--csv", str(table)]
        command = [arguments.bench, "--replay", "-", *flags]
        bench = subprocess.run(
            command, input="\n".join(calls) + "\n", text=True, stdout=subprocess.DEVNULL, check=False
        )
        rows = csv.DictReader(table.read_text().splitlines() if table.exists() else [])
        fair = (row for row in rows if row["speedup"] and row["vendor_way"] != "loop")
        return [{**row, "call": calls[int(row["line"]) - 1]} for row in fair], bench.returncode


def main() -> int:
    arguments = parse_arguments()
    by_name = {routine.name: routine for routine in ROUTINES}
    routines = [
        by_name[name] for name in arguments.routines or by_name if arguments.routines or name not in LEFT_OUT
    ]
    limits = Limits(*((128, 128, 64) if arguments.small else (8000, 600, 100_000)), arguments.megabytes)
    draw = random.Random(arguments.seed)
    calls = [draw_call(draw, routines, limits) for _ in range(arguments.calls)]
    if arguments.dry_run:
        print(*calls, sep="\n")
        return 0
    rows, status, deadline = [], 0, time.monotonic() + arguments.seconds
    for first in range(0, len(calls), CALLS_IN_A_ROUND):
        if time.monotonic() < deadline:
            more, failure = compare(calls[first : first + CALLS_IN_A_ROUND], arguments)
            rows += more
            status = status or failure
    report(rows, arguments.worst)
    if arguments.speedups:
        write_speedups(rows, arguments.speedups)
    if arguments.csv and rows:
        with arguments.csv.open("w", newline="") as file:
            table = csv.DictWriter(file, list(rows[0]))
            table.writeheader()
            table.writerows(rows)
    return status


if __name__ == "__main__":
    sys.exit(main())
