#!/usr/bin/env python3
"""Fails when the public API differs from the record in .ci/api/.

The record has a line for each exported symbol, function signature, enum value, typedef, struct and numeric
macro, and for each drop-in function that is bound to a symbol of another name. A line may never change or go.
After an addition, --record adds the new lines.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

RECORDS = Path(__file__).resolve().parent / "api"

# With this the headers define CUDA's types themselves, even where its toolkit is on the include path.
WITHOUT_CUDA = "-D__HIP_PLATFORM_AMD__"

# For each record, named after the library that it covers, its headers as
# (folder under include/, header, compiler's flags...).
PARTS: dict[str, list[tuple[str, ...]]] = {
    "shoal": [(".", "shoal/shoal.h")],
    "shoal_compat": [
        ("shoal/compat/rocblas", "rocblas/rocblas.h"),
        ("shoal/compat/rocblas", "rocsolver/rocsolver.h"),
        ("shoal/compat/rocblas", "hip/hip_runtime.h"),
        ("shoal/compat/magma", "magma_v2.h"),
        ("shoal/compat/cublas", "cublas.h"),
        ("shoal/compat/cublas", "cublas_v2.h"),
        ("shoal/compat/cublas", "cublas_v2.h", WITHOUT_CUDA),
        ("shoal/compat/hipblas", "hipblas/hipblas.h"),
        ("shoal/compat/hipblas", "hipblas/hipblas.h", "-DHIPBLAS_V2"),
    ],
    "shoal_blas": [],
}
PUBLIC_NAME = re.compile(
    r"(?i)_?(shoal|rocblas|rocsolver|magma|cublas|hip|cu(Float|Double)?Complex|make_hip|real_Double)"
)
LOOK_ALIKE_NAME = re.compile(r"CUDA_|cuda|cuC|make_cu|libraryProperty|(MAJOR|MINOR)_VERSION|PATCH_LEVEL")

Node = dict[str, Any]


def output_of(*command: str | Path, source: str = "") -> str:
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def symbols(library: Path) -> Iterator[str]:
    for name in output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split():
        yield f"symbol {name}"


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind") == kind]


def folded_value(node: Node) -> int:
    return int(node["value"]) if node["kind"] == "ConstantExpr" else folded_value(node["inner"][0])


def enum_values(enum: Node) -> Iterator[tuple[str, str]]:
    value = -1
    for constant in children(enum, "EnumConstantDecl"):
        given = children(constant, "ConstantExpr") + children(constant, "ImplicitCastExpr")
        value = folded_value(given[0]) if given else value + 1
        yield constant["name"], f"enum {constant['name']} = {value}"


def binding(function: Node) -> Iterator[tuple[str, str]]:
    """Yields nothing for a usual symbol: shoal_cublasInit for cublasInit, shoal_dgemm for rocblas_dgemm."""
    name, symbol = function["name"], function.get("mangledName")
    if symbol not in (name, "shoal_" + re.sub("^roc(blas|solver)_", "", name)):
        yield name, f"binding {name} = {symbol}"


def declarations(unit: Node) -> Iterator[tuple[str, str]]:
    """Yields (name, line)."""
    nodes: list[Node] = [*unit["inner"], {}]
    for node, following in zip(nodes, nodes[1:]):
        name = node.get("name") or following.get("name", "")  # a struct may be named by its typedef alone
        if node["kind"] == "FunctionDecl":
            yield name, f"function {name}: {node['type']['qualType']}"
            yield from binding(node)
        elif node["kind"] == "TypedefDecl":
            yield name, f"typedef {name}: {node['type']['qualType']}"
        elif node["kind"] == "EnumDecl":
            yield from enum_values(node)
        elif node["kind"] == "RecordDecl" and children(node, "FieldDecl"):
            fields = (f"{f['type']['qualType']} {f.get('name')}" for f in children(node, "FieldDecl"))
            yield name, f"struct {name}: {', '.join(fields)}"


def macros(definitions: str) -> Iterator[tuple[str, str]]:
    """Yields the macros that stand for a number or for another name. The version is free to change."""
    for name, value in re.findall(r"^#define (\w+) (\(?-?\w+\)?)$", definitions, re.MULTILINE):
        if not re.search("VERSION|Version[A-Z]|_VER_", name):
            yield name, f"macro {name} = {value}"


def header_lines(include: Path, folder: str, header: str, *defines: str) -> set[str]:
    def clang(*flags: str) -> str:
        options = (f"-I{include / folder}", f"-I{include}", *defines)
        return output_of("clang", "-std=c99", *options, *flags, "-xc", "-", source=f"#include <{header}>\n")

    unit = json.loads(clang("-fsyntax-only", "-Xclang", "-ast-dump=json"))
    found = [*declarations(unit), *macros(clang("-E", "-dM"))]
    patterns = [PUBLIC_NAME, LOOK_ALIKE_NAME] if WITHOUT_CUDA in defines else [PUBLIC_NAME]
    return {line for name, line in found if any(pattern.match(name) for pattern in patterns)}


def present_api(prefix: Path) -> dict[str, set[str]]:
    api: dict[str, set[str]] = {}
    for part, headers in PARTS.items():
        lines = set(symbols(next(prefix.glob(f"lib*/**/lib{part}.so"))))
        for header in headers:
            lines |= header_lines(prefix / "include", *header)
        api[part] = lines - api.get("shoal", set())
    return api


def check(part: str, present: set[str], record_additions: bool) -> Iterator[str]:
    path = RECORDS / f"{part}.txt"
    recorded = set(path.read_text().splitlines())
    for line in sorted(recorded - present):
        yield f"lib{part} has lost or changed: {line}"
    if record_additions:
        path.write_text("".join(f"{line}\n" for line in sorted(recorded | present)))
        return
    for line in sorted(present - recorded):
        yield f"lib{part} has gained this, which --record would keep for good: {line}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="an installed tree of the cpu build")
    parser.add_argument("--record", action="store_true", help="add what is new to the record")
    options = parser.parse_args()
    api = present_api(options.prefix)
    faults = [fault for part, lines in api.items() for fault in check(part, lines, options.record)]
    print("\n".join(faults) or f"The API keeps all {sum(map(len, api.values()))} recorded lines.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
