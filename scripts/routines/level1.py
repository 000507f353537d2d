"""Vector operations."""

from collections.abc import Iterator

from .model import ALPHA, N, Role, Routine, Rules, vector
from .variants import Kernel, Operation, family

ROUTINES = (
    Routine(
        "axpy",
        (N, ALPHA, vector("x", N), vector("y", N, Role.UPDATED)),
        "y = alpha x + y\n\nWith alpha = 0, nothing is read or written.",
        Rules.LEVEL_1,
        empty_if_zero=(N,),
    ),
)

OPERATIONS = (Operation("map", "m11", ("axpy",), "-m-"),)


def for_any_sizes(limits: str, option: str = "") -> tuple[str, ...]:
    return tuple(f"{sizes} {limits} {{}} {option}" for sizes in ("fixed", "variable"))


def maps(rows: int, lanes: int, limits: str) -> Iterator[Kernel]:
    shape = {"tile_m": rows, "tile_n": 1, "lanes": lanes, "threads": max(lanes, 128)}
    return family("blas1/map", "map", "sdcz", f"rows_{rows}_by_{lanes}", for_any_sizes(limits), **shape)


KERNELS = (*maps(32, 8, "m<=64"), *maps(256, 32, ""))
