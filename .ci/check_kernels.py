#!/usr/bin/env python3
"""Fails if a kernel that a tuning table can choose for a card spills heavily, or exceeds its shared memory.

It reads the code of a cuda or hip build. Further AMD cards are compiled here, by a newer clang.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

SOURCES = Path(__file__).resolve().parents[1] / "library/src"
LLVM = 22
MAX_STACK_BYTES = 512  # of a thread: half as much as its registers hold
MATRIX_F32, MATRIX_F64 = 1, 2


class Card(NamedTuple):
    shared_kib: int
    features: int


CARDS = {
    "sm_75": Card(64, 0),
    "sm_80": Card(163, MATRIX_F64),
    "sm_90": Card(227, MATRIX_F64),
    "sm_120": Card(99, MATRIX_F64),
    "gfx908": Card(64, MATRIX_F32),
    "gfx90a": Card(64, MATRIX_F32 | MATRIX_F64),
    "gfx942": Card(64, MATRIX_F32 | MATRIX_F64),
    "gfx950": Card(160, MATRIX_F32 | MATRIX_F64),
    "gfx1030": Card(64, 0),
    "gfx1100": Card(64, 0),
    "gfx1201": Card(64, 0),
}


class Kernel(NamedTuple):
    name: str
    is_utility: int
    needs: int
    shared_bytes: int


Stacks = dict[tuple[str, str], int]  # bytes, by architecture and kernel


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def kernel_of(symbol: str) -> str:
    """The generator puts each kernel in the namespace NAME_scope."""
    return re.sub(r"^_ZN\d+(\w+)_scope\d.*", r"\1", symbol)


def nvidia_stacks(build: Path) -> Stacks:
    stacks = {}
    for section in output_of("cuobjdump", "-res-usage", build / "lib/libshoal.so").split("arch = ")[1:]:
        for symbol, size in re.findall(r"Function (\w+):\s+REG:\d+ STACK:(\d+)", section):
            stacks[section.split()[0], kernel_of(symbol)] = int(size)
    return stacks


def extract_amd_code(build: Path, folder: Path) -> None:
    for unit in build.glob("library/src/*.o"):
        output_of(f"llvm-objdump-{LLVM}", "--offloading", shutil.copy(unit, folder))


def compile_amd_code(build: Path, architectures: list[str], folder: Path) -> None:
    def compile_unit(unit: Path, architecture: str) -> None:
        device_only = ("--cuda-device-only", "--no-gpu-bundle-output", "-nogpuinc", "-nogpulib")
        target = (f"--offload-arch={architecture}", "-o", folder / f"{unit.stem}-{architecture}")
        output_of(f"clang-{LLVM}", "-xhip", "-O3", f"-I{SOURCES}", *device_only, *target, "-c", unit)

    units = [build / "generated" / f"{unit.stem}.cu" for unit in build.glob("library/src/*.o")]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for job in [pool.submit(compile_unit, unit, card) for unit in units for card in architectures]:
            job.result()


def amd_stacks(build: Path, architectures: list[str]) -> Stacks:
    stacks = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        extract_amd_code(build, folder)
        extracted = {code.name.rpartition("-")[2] for code in folder.iterdir()}
        compile_amd_code(build, [card for card in architectures if card not in extracted], folder)
        for code in folder.glob("*-gfx*"):
            notes = output_of(f"llvm-readelf-{LLVM}", "--notes", code)
            for symbol, size in re.findall(r"\.name: +(\w+)\s+\.private_segment_fixed_size: (\d+)", notes):
                stacks[code.name.rpartition("-")[2], kernel_of(symbol)] = int(size)
    return stacks


def names_in_tables(architecture: str) -> Iterator[str]:
    """Takes each word of a row for its variant, since the other words name no kernel."""
    for table in SOURCES.glob("tuning/*.txt"):
        if table.stem in ("default", architecture):
            for row in re.findall(r"(?m)^(\w+)\s+([sdcz]+)\s+([^#\n]*)", table.read_text()):
                operation, types, rest = row
                yield from (f"{letter}{operation}_{word}" for letter in types for word in rest.split())


def check(architecture: str, kernels: list[Kernel], stacks: Stacks) -> Iterator[str]:
    card, named = CARDS[architecture], set(names_in_tables(architecture))
    if missing := [kernel.name for kernel in kernels if (architecture, kernel.name) not in stacks]:
        yield f"{architecture}: no code for {', '.join(missing)}"
        return
    chosen = [k for k in kernels if (k.is_utility or k.name in named) and not k.needs & ~card.features]
    if all(kernel.is_utility for kernel in chosen):
        yield f"{architecture}: the tables choose no kernel"
    for kernel in chosen:
        if (stack := stacks[architecture, kernel.name]) > MAX_STACK_BYTES:
            yield f"{architecture}: {kernel.name} has a stack of {stack} bytes, over {MAX_STACK_BYTES}"
        if kernel.shared_bytes > 1024 * card.shared_kib:
            yield f"{architecture}: {kernel.name} needs {kernel.shared_bytes} bytes of shared memory"
    largest = max(stacks[architecture, kernel.name] for kernel in chosen)
    print(f"{architecture}: {len(kernels)} kernels, {len(chosen)} in use, largest stack {largest} bytes")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, with the target shoal-list-kernels built")
    parser.add_argument("architectures", nargs="+", choices=CARDS)
    options = parser.parse_args()
    listing = map(str.split, output_of(options.build / "bin/shoal-list-kernels").splitlines())
    kernels = [Kernel(name, *map(int, numbers)) for name, *numbers in listing]
    if options.architectures[0].startswith("sm_"):
        stacks = nvidia_stacks(options.build)
    else:
        stacks = amd_stacks(options.build, options.architectures)
    faults = [fault for card in options.architectures for fault in check(card, kernels, stacks)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
