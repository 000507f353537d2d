#!/usr/bin/env python3
"""Compiles kernels for an AMD card, and writes each one's descriptor and disassembly to FOLDER/KERNEL.s.

The kernels' names come on standard input, one at the start of each line.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "scripts"))

from generate_kernels import units  # noqa: E402
from variants import KERNELS  # noqa: E402

DISASSEMBLER = "llvm-objdump-22"
PROGRAM_RESOURCES_2 = 52  # the offset of that word in a kernel's descriptor
WITHOUT_ROCM = ("-nogpuinc", "-nogpulib", "-Xclang", "-mcode-object-version=5")


def compile_unit(compiler: str, card: str, name: str, source: str, folder: Path) -> None:
    flags = ("-D__HIP_PLATFORM_AMD__",) if compiler == "hipcc" else WITHOUT_ROCM
    with tempfile.TemporaryDirectory() as scratch:
        unit, code = Path(scratch, name), Path(scratch, "code")
        unit.write_text(source)
        target = (f"--offload-arch={card}", "--cuda-device-only", "--no-gpu-bundle-output")
        language = ("-x", "hip", "-std=c++17", "-O3", f"-I{ROOT}/library/src")
        subprocess.run([compiler, *language, *flags, *target, "-c", unit, "-o", code], check=True)
        sections = ("--section=.rodata", "--section=.text")
        text = subprocess.check_output([DISASSEMBLER, "--disassemble-all", *sections, code], text=True)
        image = code.read_bytes()

    # A kernel's descriptor and code are two symbols in the namespace KERNEL_scope.
    listings: dict[str, str] = {}
    _, *parts = re.split(r"(?m)^([0-9a-f]+) <_ZN\d+(\w+)_scope\d.*>:\n", text)
    for address, kernel, part in zip(parts[::3], parts[1::3], parts[2::3]):
        if kernel not in listings:  # the disassembler leaves this field of the descriptor out
            user_registers = image[int(address, 16) + PROGRAM_RESOURCES_2] >> 1 & 31
            listings[kernel] = f"\t.amdgcn_target {card}\n\t.amdhsa_user_sgpr_count {user_registers}\n"
        listings[kernel] += re.sub(r" *// 0*(\w+):.*", r" // \1", part)
    for kernel, listing in listings.items():
        if "s_trap" not in listing:  # which is all that a kernel has that was left out of the build
            (folder / f"{kernel}.s").write_text(listing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", help="hipcc, or a clang")
    parser.add_argument("card", help="such as gfx90a")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    by_name = {kernel.name: kernel for kernel in KERNELS}
    sources = units("hip", [by_name[line.split()[0]] for line in sys.stdin])
    options.folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        arguments = [(options.compiler, options.card, *source, options.folder) for source in sources.items()]
        for job in [pool.submit(compile_unit, *each) for each in arguments]:
            job.result()


if __name__ == "__main__":
    main()
