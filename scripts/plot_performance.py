#!/usr/bin/env python3
"""Draws docs/performance.svg from the first table of docs/performance.md."""

import io
import re
import sys
from pathlib import Path

import matplotlib.pyplot as plt

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "clients/bench/plot"))
from shoal_plot import replace_file  # noqa: E402

PAGE = ROOT / "docs/performance.md"
ROW = re.compile(r"(?m)^\| ([^|]+) \| \d+ \| ([\d.]+) \| ([\d.]+) \| \**([\d.]+)")


def main() -> None:
    groups, *columns = zip(*ROW.findall(PAGE.read_text()))
    means, limits, worst = ([float(cell) for cell in column] for column in columns)
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "shoal"})  # small, and the same each time
    figure, axes = plt.subplots(figsize=(8, 6), layout="constrained")
    axes.barh(groups, limits, color="0.87", label="Hardware limit")
    axes.bar_label(axes.barh(groups, means, color="tab:blue", label="Geometric mean"), fmt="%.2f", padding=4)
    axes.plot(worst, groups, "|", color="tab:orange", markersize=16, markeredgewidth=2, label="Worst case")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log")
    axes.set_xlim(0.5, 1.5 * max(limits))
    axes.set_xticks((0.5, 1, 2, 5, 10, 20), labels=("0.5", "1", "2", "5", "10", "20"))
    axes.set_xlabel("Speed-up over the fastest of cuBLAS, cuSOLVER and MAGMA, on an H100")
    axes.invert_yaxis()
    axes.legend(loc="center right", frameon=False)
    picture, output = io.BytesIO(), PAGE.with_suffix(".svg")
    figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    try:
        replace_file(output, picture.getvalue())
    except OSError as error:
        sys.exit(f"cannot write {output}: {error.strerror}")


if __name__ == "__main__":
    main()
