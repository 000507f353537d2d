"""Vector operations."""

from collections.abc import Iterator

from .model import ALPHA, N, Role, Routine, Rules, per_problem, vector
from .variants import Kernel, Operation, Rounding, family


def dot_product(name: str, comment: str, types: str, typed_names: dict[str, str]) -> Routine:
    signature = (N, vector("x", N), vector("y", N), per_problem("result"))
    return Routine(
        name, signature, comment, Rules.LEVEL_1, (N,), types=types, typed_names=typed_names, like="dot"
    )


ROUTINES = (
    Routine(
        "axpy",
        (N, ALPHA, vector("x", N), vector("y", N, Role.UPDATED)),
        "y = alpha x + y\n\nWith alpha = 0, nothing is read or written.",
        Rules.LEVEL_1,
        empty_if_zero=(N,),
    ),
    dot_product("dot", "result = x^T y", "sdcz", {"c": "cdotu", "z": "zdotu"}),
    dot_product("dotc", "result = x^H y", "cz", {}),
)

OPERATIONS = (
    Operation("map", "m11", ("axpy",), "-m-"),
    Operation(
        "reduce",
        "11k",
        ("dot", "dotc"),
        "-k-",
        is_empty_without_k=True,
        fixed_option="split",
        variable_option="split",
    ),
)


def for_any_sizes(limits: str, option: str = "") -> tuple[str, ...]:
    return tuple(f"{sizes} {limits} {{}} {option}" for sizes in ("fixed", "variable"))


def maps(rows: int, lanes: int, limits: str) -> Iterator[Kernel]:
    shape = {"tile_m": rows, "tile_n": 1, "lanes": lanes, "threads": max(lanes, 128), "has_twin": 1}
    return family(
        "blas1/map",
        "map",
        "sdcz",
        f"rows_{rows}_by_{lanes}",
        for_any_sizes(limits),
        rounding=Rounding.ELEMENTWISE,
        **shape,
    )


def reductions(lanes: int, limits: str, option: str = "") -> Iterator[Kernel]:
    shape = {
        "tile_m": 1,
        "tile_n": 1,
        "lanes": lanes,
        "threads": max(lanes, 128),
        "has_twin": 1,
        "chains": int(lanes > 32),
    }
    return family("blas1/reduce", "reduce", "sdcz", f"by_{lanes}", for_any_sizes(limits, option), **shape)


KERNELS = (
    *maps(32, 8, "m<=64"),
    *maps(256, 32, ""),
    *reductions(8, "k<=128"),
    *reductions(32, "k<=1024"),
    *reductions(256, "", "split"),
)
