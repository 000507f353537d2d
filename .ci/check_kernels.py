#!/usr/bin/env python3
"""Fails if a kernel that a card's tables choose has no code, or would be slow or wrong for want of registers.

Standard input has the output of shoal-list-kernels for that card.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

MAX_STACK_BYTES = 512  # of an NVIDIA thread: half as much as its registers hold
MOST_FAULTS_SHOWN = 20
LEAST_WAVES = 2  # on each AMD SIMD
# These miss that on CDNA, whose 64 KB hold too few of their triangles or tiles.
SHORT_OF_WAVES = re.compile(
    r"z(potrf|trtri|lauum)_fma_32x32|zgetrs_rows_8|zpotrf_lanes_(16|24|32)|[dc]potrf_lanes_32"
)


class Kernel(NamedTuple):
    name: str
    threads: int
    shared_bytes: int


def check_nvidia(card: str, library: Path, kernels: list[Kernel]) -> Iterator[str]:
    usage = subprocess.check_output(["cuobjdump", "-res-usage", library], text=True)
    sections = "".join(section for section in usage.split("arch = ") if re.match(rf"{card}a?\n", section))
    stacks = dict(re.findall(r"Function _ZN\d+(\w+)_scope\d\w+:\s+REG:\d+ STACK:(\d+)", sections))
    for kernel in kernels:
        if kernel.name not in stacks:
            yield f"{kernel.name} has no code"
        elif int(stacks[kernel.name]) > MAX_STACK_BYTES:
            yield f"{kernel.name} has a stack of {stacks[kernel.name]} bytes, over {MAX_STACK_BYTES}"


def waves_per_simd(card: str, kernel: Kernel, registers: int) -> float:
    """Four SIMDs share the memory: those of a compute unit on CDNA, or of a workgroup processor on RDNA."""
    lanes, register_file, shared_kib = (64, 512, 64) if card.startswith("gfx9") else (32, 1024, 128)
    register_file = {"gfx908": 256}.get(card, register_file)
    shared_kib = {"gfx950": 160}.get(card, shared_kib)
    blocks = 1024 * shared_kib // max(kernel.shared_bytes, 1)
    return min(register_file // registers, blocks * kernel.threads / lanes / 4)


def check_amd(card: str, folder: Path, kernels: list[Kernel]) -> Iterator[str]:
    for kernel in kernels:
        path = folder / f"{kernel.name}.s"
        listing = path.read_text() if path.exists() else ""
        if not (registers := re.search(r"next_free_vgpr (\d+)", listing)):
            yield f"{kernel.name} has no code"
        elif re.search(r"\t(scratch|buffer)_(load|store)", listing):
            yield f"{kernel.name} spills to memory"
        elif card.startswith("gfx9") and SHORT_OF_WAVES.fullmatch(kernel.name):
            continue
        elif (waves := waves_per_simd(card, kernel, int(registers[1]))) < LEAST_WAVES:
            yield f"{kernel.name} leaves room for {waves} waves on a SIMD, under {LEAST_WAVES}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("card")
    parser.add_argument("code", type=Path, help="a cuda build's libshoal.so, or a folder from amd_code.py")
    options = parser.parse_args()
    kernels = [Kernel(name, int(threads), int(size)) for name, threads, size in map(str.split, sys.stdin)]
    check = check_nvidia if options.card.startswith("sm_") else check_amd
    faults = list(check(options.card, options.code, kernels)) if kernels else ["no kernel is in use"]
    for fault in faults[:MOST_FAULTS_SHOWN]:
        print(f"{options.card}: {fault}", file=sys.stderr)
    print(f"{options.card}: {len(kernels)} kernels in use")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
