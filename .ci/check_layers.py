#!/usr/bin/env python3
"""Fails if a file includes one from a folder that is not its own or below it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Lowest first.
LIBRARY = "base kernels backend call tuning scratch plan routines layers api"
KERNELS = "abi device schedule tile variable utility blas1 blas2 blas3 lapack"
CLIENTS = "reference files run read"
TEST_SUPPORT = "amd harness trial"

# Each tree with its folders, and the way that includes spell it.
TREES = (
    ("library/src", LIBRARY, ""),
    ("library/src/kernels", KERNELS, "kernels/"),
    ("clients/common", CLIENTS, ""),
    ("clients/tests/support", TEST_SUPPORT, ""),
)


def faults(tree: Path, layers: list[str], prefix: str) -> Iterator[str]:
    includes = 0
    for folder in sorted(path for path in tree.iterdir() if path.is_dir() and path.name != "fuzz"):
        if folder.name not in layers:
            yield f"{folder}: this folder has no place among the layers"
            continue
        for source in sorted(folder.rglob("*.[ch]*")):
            for included in re.findall(rf'(?m)^#include "{prefix}(\w+)/', source.read_text(encoding="utf-8")):
                includes += included in layers
                if included in layers[layers.index(folder.name) + 1 :]:
                    yield f"{source}: includes from {included}/, which lies above {folder.name}/"
    if not includes:
        yield f"{tree}: no include names one of its layers, so nothing was checked"


def main() -> None:
    found = [fault for tree, layers, prefix in TREES for fault in faults(ROOT / tree, layers.split(), prefix)]
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
