"""The words in which operations and their kernels are described.

A kernel is a template of library/src/kernels/, and the macros that it is expanded with:

  threads           the block's size
  resident          the blocks for which an NVIDIA processor must have registers
  tile_m, tile_n    the part of the output in one piece
  chains            it can run as a chained launch
  splits            it takes a slice of a sum, which can_split() decides
  producers         how many of its threads only fetch operands. Such a kernel is for sm_90a alone
  has_twin          it is also compiled for a compact job, which a small call starts sooner
  rounding          a Rounding, if other kernels of its operation give the same bits
  for_amd, spills   leave it out of NVIDIA builds, or of those by an old AMD compiler
  for_nvidia        leave it out of AMD builds

Each template explains its other parameters.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum

DEFAULTS = {
    "resident": 1,
    "chains": 0,
    "splits": 0,
    "producers": 0,
    "for_amd": 0,
    "for_nvidia": 0,
    "spills": 0,
    "has_twin": 0,
    "is_compact": 0,
    "rounding": 0,
}
Rounding = IntEnum("Rounding", "ELEMENTWISE SUBSTITUTION FMA MMA WIDE")
WORDS = {"s": 1, "d": 2, "c": 2, "z": 4, "h": 1, "b": 1}  # of 32 bits, that an element takes in registers


@dataclass(frozen=True)
class Operation:
    """A canonical problem of kernels/abi/job.h. tuning/operation.h explains the fields."""

    name: str
    sizes: str  # what its m, n and k are: each its own letter if it is free, else m or 1
    example: tuple[
        str, ...
    ]  # routines of which a call is one such job; the tuner takes the first that has the type
    example_sizes: str = "mnk"  # which of the job's sizes are that call's m, n and k; - for one that it lacks
    example_is_transposed: bool = False
    is_triangular: bool = False
    is_sequential: bool = False
    has_variable_sizes: bool = True
    is_empty_without_k: bool = False
    is_tunable: bool = True
    like: str = ""  # the operation whose kernel templates it shares
    is_structured: bool = False  # its matrix has a form, and so no template's usual loads will do
    fixed_options: str = ""  # of which a row of a tuning table may have one
    variable_options: str = ""


@dataclass(frozen=True)
class Kernel:
    name: str
    template: str
    operation: str
    type: str
    variant: str
    parameters: dict[str, int] = field(default_factory=dict)
    rows: tuple[str, ...] = ()  # for where no table has a choice, with {} for the variant

    @property
    def narrow_bytes(self) -> int:
        """Of an element in memory, if the kernel computes in a wider type."""
        return 4 if self.operation == "dsdot" else {"h": 2, "b": 2, "i": 1}.get(self.type, 0)


def for_any_sizes(limits: str, option: str = "") -> tuple[str, ...]:
    return tuple(f"{sizes} {limits} {{}} {option}" for sizes in ("fixed", "variable"))


def twin_of(kernel: Kernel) -> Kernel:
    parameters = {**kernel.parameters, "has_twin": 0, "is_compact": 1, "chains": 0, "splits": 0}
    # A twin keeps its piece in registers. A tile of doubles has none to spare.
    if kernel.type == "d" and kernel.operation in ("gemm", "symm") and "stages" in parameters:
        parameters["resident"] = parameters["resident"] * 4 // 5
    return replace(kernel, name=f"{kernel.name}_compact", parameters=parameters, rows=())


SPLIT_TRIANGLES = ("dtrmm_mma_32x64", "dtrmm_mma_64x64", "dtrmm_sliced_by_256", "ztrmm_sliced_by_256")


def can_split(kernel: Kernel) -> bool:
    """In symm and trmm a slice needs code for the diagonal's place, which most kernels would not repay."""
    has_diagonal = kernel.operation in ("symm", "trmm")
    return not has_diagonal or kernel.parameters["producers"] > 0 or kernel.name in SPLIT_TRIANGLES


def family(
    template: str, operations: str, types: str, variant: str, rows: tuple[str, ...] = (), /, **parameters: int
) -> Iterator[Kernel]:
    """<type><operation>_<variant> for each type and operation.

    A narrow kernel does not chain, which would round each slice's sum to the output's type. Only in gemm
    is it worth a twin.
    """
    for operation in operations.split():
        for letter in types:
            name = f"{letter}{operation}_{variant}"
            kernel = Kernel(name, template, operation, letter, variant, {**DEFAULTS, **parameters}, rows)
            kernel.parameters["splits"] = int(can_split(kernel))
            if kernel.narrow_bytes:
                kernel.parameters.update(
                    chains=0, has_twin=kernel.parameters["has_twin"] and operation == "gemm"
                )
            yield kernel


def utility(template: str, name: str, types: str = "", **parameters: int) -> Iterator[Kernel]:
    """<type><name> for each type, or with no types one kernel. It is launched by name."""
    for letter in types or [""]:
        yield Kernel(letter + name, template, "utility", letter, name, {**DEFAULTS, **parameters})
