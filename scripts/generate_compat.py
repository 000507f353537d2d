#!/usr/bin/env python3
"""Generates the drop-in headers' long lists and their entry points, and prints the headers' paths."""

from __future__ import annotations

import argparse
from pathlib import Path

from compat import cublas, cublas_v2, fortran, hipblas, magma, magma_typed, rocblas
from generator import write_if_changed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("include_folder", type=Path)
    parser.add_argument("source_folder", type=Path)
    options = parser.parse_args()
    for library in (cublas, cublas_v2, fortran, hipblas, magma):
        for name, text in library.sources():
            write_if_changed(options.source_folder / name, text)
    for library in (cublas, cublas_v2, hipblas, magma, magma_typed, rocblas):
        for name, text in library.headers():
            write_if_changed(options.include_folder / name, text)
            print(options.include_folder / name)


if __name__ == "__main__":
    main()
