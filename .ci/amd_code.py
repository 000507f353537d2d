#!/usr/bin/env python3
"""Compiles kernels for an AMD card, and writes each one's descriptor and disassembly to FOLDER/KERNEL.s.

The kernels' names come on standard input, one at the start of each line.
"""

from __future__ import annotations

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "scripts"))

from generate_kernels import operation_enum, units  # noqa: E402
from routines import KERNELS  # noqa: E402

DISASSEMBLER = "llvm-objdump-22"
WITHOUT_ROCM = ("-nogpuinc", "-nogpulib", "-Xclang", "-mcode-object-version=5")
# The first bits of a descriptor's code properties.
INPUTS = ("private_segment_buffer", "dispatch_ptr", "queue_ptr", "kernarg_segment_ptr")


def describe(card: str, descriptor: bytes) -> str:
    """In the assembler's words. The disassembler omits a field, and refuses clang 15's for RDNA."""
    scratch_bytes, resources_1, resources_2, properties = struct.unpack("<4xI40xIIH6x", descriptor)
    fields = {
        "private_segment_fixed_size": scratch_bytes,
        "next_free_vgpr": (resources_1 % 64 + 1) * (4 if card == "gfx908" else 8),
        "user_sgpr_count": resources_2 >> 1 & 31,
        "wavefront_size32": properties >> 10 & 1,
        **{f"user_sgpr_{name}": properties >> bit & 1 for bit, name in enumerate(INPUTS)},
    }
    lines = [f".amdgcn_target {card}", *(f".amdhsa_{name} {value}" for name, value in fields.items())]
    return "".join(f"\t{line}\n" for line in lines) + ".end_amdhsa_kernel\n"


def compile_unit(compiler: str, card: str, name: str, source: str, folder: Path) -> None:
    flags = ("-D__HIP_PLATFORM_AMD__",) if compiler == "hipcc" else WITHOUT_ROCM
    with tempfile.TemporaryDirectory() as scratch:
        unit, code = Path(scratch, name), Path(scratch, "code")
        for file, text in {name: source, **operation_enum()}.items():
            Path(scratch, file).write_text(text)
        target = (f"--offload-arch={card}", "--cuda-device-only", "--no-gpu-bundle-output")
        language = ("-x", "hip", "-std=c++17", "-O3", f"-I{ROOT}/library/src", f"-I{scratch}")
        subprocess.run([compiler, *language, *flags, *target, "-c", unit, "-o", code], check=True)
        text = subprocess.check_output([DISASSEMBLER, "--syms", "--disassemble", code], text=True)
        image = code.read_bytes()

    # A kernel's code and descriptor are two symbols in the namespace KERNEL_scope.
    descriptors = re.findall(r"(?m)^([0-9a-f]+) .* _ZN\d+(\w+)_scope\d\w+\.kd$", text)
    addresses = {kernel: int(address, 16) for address, kernel in descriptors}
    _, *parts = re.split(r"(?m)^[0-9a-f]+ <_ZN\d+(\w+)_scope\d.*>:\n", text)
    if missing := set(re.findall(r"namespace (\w+)_scope", source)) - set(parts[::2]):
        raise RuntimeError(f"the disassembly of {name} lacks {', '.join(sorted(missing))}")
    for kernel, listing in zip(parts[::2], parts[1::2]):
        if "s_trap" not in listing:  # which is all that a kernel has that was left out of the build
            head = describe(card, image[addresses[kernel] :][:64])
            (folder / f"{kernel}.s").write_text(head + re.sub(r" *// 0*(\w+):.*", r" // \1", listing))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", help="hipcc, or a clang")
    parser.add_argument("card", help="such as gfx90a")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    by_name = {kernel.name: kernel for kernel in KERNELS}
    sources = units("hip", [by_name[line.split()[0]] for line in sys.stdin])
    if not sources:
        parser.error("standard input names no kernel")
    options.folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        arguments = [(options.compiler, options.card, *source, options.folder) for source in sources.items()]
        for job in [pool.submit(compile_unit, *each) for each in arguments]:
            job.result()


if __name__ == "__main__":
    main()
