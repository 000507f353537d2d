"""Every kernel that is built: a template of library/src/kernels/, and the macros that it is expanded with.

threads is the block's size, and resident the number of blocks for which a processor must have registers.
tile_m x tile_n is the part of the output in one piece. for_amd leaves a variant out of NVIDIA builds, and
spills out of those by an old AMD compiler. Each template explains its other parameters.
"""

from dataclasses import dataclass

KERNELS: list["Kernel"] = []
DEFAULTS = {"resident": 1, "for_amd": 0, "spills": 0}


@dataclass(frozen=True)
class Kernel:
    name: str
    template: str
    operation: str
    type: str
    variant: str
    parameters: dict[str, int]


def family(template: str, operations: str, types: str, variant: str, **parameters: int) -> None:
    """Add <type><operation>_<variant> for each type and operation."""
    for operation in operations.split():
        for letter in types:
            name = f"{letter}{operation}_{variant}"
            KERNELS.append(Kernel(name, template, operation, letter, variant, {**DEFAULTS, **parameters}))


def utility(template: str, types: str = "", **parameters: int) -> None:
    """Add <type><template> for each type, or with no types one kernel named as its template."""
    for letter in types or [""]:
        name = letter + template
        KERNELS.append(Kernel(name, template, "utility", letter, template, {**DEFAULTS, **parameters}))


def lanes(operations: str, order: int, width: int, resident: tuple[int, int, int, int]) -> None:
    for letter, blocks in zip("sdcz", resident):
        shape = {"tile_m": order, "tile_n": width, "threads": 64, "resident": blocks}
        family("lanes", operations, letter, f"lanes_{order}", staged=1, **shape)


def direct(operations: str, types: str, order: int, width: int) -> None:
    shape = {"tile_m": order, "tile_n": width, "threads": 64}
    family("lanes", operations, types, f"direct_{order}", staged=0, for_amd=1, **shape)


def tiles(
    operations: str, types: str, engine: str, m: int, n: int, suffix: str = "", /, **parameters: int
) -> None:
    """The engine is fma, mma (the matrix unit, in the type's precision) or wide (that unit in double)."""
    parameters.update(use_matrix_unit=int(engine != "fma"), wide=int(engine == "wide"))
    parameters = {"teams_m": 1, "stages": 3, **parameters}
    family("tiles", operations, types, f"{engine}_{m}x{n}{suffix}", tile_m=m, tile_n=n, **parameters)


def prefetching(operations: str, types: str, engine: str, m: int, n: int, threads: int) -> None:
    tiles(operations, types, engine, m, n, f"_by_{threads}", threads=threads, teams_m=2, stages=1, for_amd=1)


def streaming(
    template: str, operations: str, types: str, shape: str, lanes: int, row_lanes: int, **parameters: int
) -> None:
    """A group of lanes takes a piece. In a step, each loads `words` of the matrix, whatever the type.

    With too few registers for all of a step's loads the compiler makes them wait for each other, so
    `crowd`, the resident threads, is lower for z.
    """
    parameters = {"tile_n": 1, "threads": max(lanes, 128), "words": 32, "crowd": 640, **parameters}
    words, crowd = parameters.pop("words") * row_lanes // parameters["tile_m"], parameters.pop("crowd")
    for letter in types:
        depth = max(1, min(8, words // {"s": 1, "d": 2, "c": 2, "z": 4}[letter]))
        resident = (min(crowd, 512) if letter == "z" else crowd) // parameters["threads"]
        grid = {"lanes": lanes, "row_lanes": row_lanes, "depth": depth, "resident": resident}
        family(template, operations, letter, f"{shape}_by_{lanes}", **grid, **parameters)


def gemv(operation: str, types: str, m: int, lanes: int, row_lanes: int, **parameters: int) -> None:
    streaming("gemv", operation, types, f"rows_{m}", lanes, row_lanes, tile_m=m, **parameters)


def ger(types: str, m: int, n: int, lanes: int, row_lanes: int, **parameters: int) -> None:
    streaming("ger", "ger", types, f"tile_{m}x{n}", lanes, row_lanes, tile_m=m, tile_n=n, **parameters)


def column(operations: str, types: str, m: int, lanes: int, row_lanes: int = 0, **parameters: int) -> None:
    """With no lanes for the rectangle, the order is at most m."""
    shape = f"column_{m}" if row_lanes else f"order_{m}"
    parameters.update(tile_m=m, walks=int(row_lanes > 0), crowd=512 if row_lanes else 640)
    streaming("column", operations, types, shape, lanes, row_lanes or 1, **parameters)


LEVEL_3 = "gemm trmm trsm"
TRIANGULAR = "trmm trsm trsm_inv"

lanes("trmm trsm", 4, 4, resident=(16, 16, 16, 12))
lanes("trmm trsm trtri", 8, 8, resident=(16, 16, 16, 10))
lanes("trmm trsm trtri", 16, 16, resident=(16, 10, 10, 6))
lanes("trmm trsm", 24, 32, resident=(14, 10, 8, 4))
lanes("trmm trsm trtri", 32, 32, resident=(12, 6, 6, 4))
family("inverse", "trtri", "sdcz", "bands_64", tile_m=64, tile_n=64, threads=64, resident=5)
family("cells", "gemm", "sdcz", "cells_4x4", tile_m=4, tile_n=4, threads=128, resident=6)
family("cells", "gemm", "sdcz", "cells_8x8", tile_m=8, tile_n=8, threads=128, resident=4)

# For any device: each type in its own precision, within 64 KB of shared memory.
for engine in ("fma", "mma"):
    tiles(LEVEL_3, "sd", engine, 64, 64, threads=128, resident=3)
    tiles(LEVEL_3, "c", engine, 64, 64, threads=128, resident=2)
    tiles(LEVEL_3, "z", engine, 32, 32, threads=64, stages=2, resident=5, spills=int(engine == "fma"))
tiles(LEVEL_3, "sdc", "fma", 32, 32, threads=64, resident=8)
tiles("gemm", "s", "fma", 128, 128, threads=256, teams_m=2, resident=2)

# For devices whose FP64 matrix units are as fast as their FP32 arithmetic.
for letter, engine in (("s", "wide"), ("d", "mma")):
    tiles("gemm", letter, engine, 16, 16, threads=64, resident=14)
    tiles("gemm", letter, engine, 16, 32, threads=128, stages=4, resident=6)
    tiles(TRIANGULAR, letter, engine, 32, 64, threads=64, resident=6)
    tiles(LEVEL_3, letter, engine, 64, 16, threads=128, teams_m=2, stages=5, resident=4)
    tiles(f"gemm {TRIANGULAR}", letter, engine, 128, 64, threads=128, teams_m=2, resident=2)
tiles("trmm trsm", "s", "wide", 32, 32, threads=64, resident=8)
tiles("gemm", "s", "wide", 32, 32, threads=64, stages=2, resident=12)
tiles(TRIANGULAR, "s", "wide", 64, 64, threads=128, stages=4, resident=3)
tiles("trsm_inv", "d", "mma", 64, 64, threads=128, resident=3)
tiles("gemm", "s", "wide", 64, 64, threads=128, stages=4, resident=4)
tiles("gemm", "d", "mma", 32, 32, threads=64, stages=2, resident=10)
tiles("trsm", "d", "mma", 32, 32, threads=64, resident=8)
tiles("trsm", "d", "mma", 64, 128, threads=128, resident=2)
tiles(LEVEL_3, "c", "wide", 32, 32, threads=64, resident=6)
tiles("gemm", "c", "wide", 64, 32, threads=128, teams_m=2, resident=3)
tiles("gemm", "z", "mma", 64, 64, threads=128, resident=2)
tiles(LEVEL_3, "d", "mma", 128, 128, threads=256, teams_m=2, stages=4)
for letter, engine, stages in (("c", "wide", 3), ("z", "mma", 2)):
    tiles("gemm", letter, engine, 16, 16, threads=64, resident=12)
    tiles("gemm", letter, engine, 16, 32, threads=128, stages=4, resident=4)
    tiles(TRIANGULAR, letter, engine, 32, 64, threads=64, stages=stages, resident=4)
    tiles(TRIANGULAR, letter, engine, 64, 64, threads=128, resident=2)
    tiles("trsm_inv", letter, engine, 128, 32, threads=128, teams_m=2, stages=stages, resident=2)
    tiles(LEVEL_3, letter, engine, 64, 16, threads=128, teams_m=2, resident=3)

# For AMD's cards, where eight waves have to share 64 KB.
direct("trmm trsm trtri", "dcz", 8, 8)
direct("trmm trsm trtri", "dc", 16, 16)
direct("trmm trsm trtri", "z", 16, 32)
direct("trmm trsm", "dc", 24, 32)
direct("trmm trsm trtri", "s", 32, 32)
for engine in ("fma", "mma"):
    prefetching(LEVEL_3, "sdc", engine, 64, 64, 256)
    prefetching(LEVEL_3, "z", engine, 32, 32, 256)
prefetching("gemm", "sd", "mma", 128, 64, 256)
prefetching(LEVEL_3, "sdc", "fma", 32, 32, 128)

gemv("gemv_n", "sdcz", 4, 1, 1, words=16, crowd=768)
gemv("gemv_n", "sdcz", 8, 4, 4)
gemv("gemv_n", "sdcz", 32, 32, 8)
gemv("gemv_n", "sdcz", 64, 128, 16)
gemv("gemv_n", "sdcz", 16, 256, 8, crowd=768)
gemv("gemv_n", "sdcz", 16, 512, 8, crowd=512)
gemv("gemv_n", "s", 32, 512, 16, crowd=1024)
gemv("gemv_t", "sdcz", 4, 1, 1, words=16, crowd=768)
gemv("gemv_t", "sdcz", 8, 4, 1)
gemv("gemv_t", "sdcz", 8, 8, 1)
gemv("gemv_t", "sz", 16, 32, 4)
gemv("gemv_t", "sdcz", 32, 128, 8)
gemv("gemv_t", "sdcz", 8, 256, 2)

ger("sdcz", 8, 8, 4, 4, words=16, crowd=768)
ger("sdc", 32, 16, 8, 8)
ger("s", 128, 32, 32, 32)
ger("dcz", 128, 8, 32, 32)

column("trsm trmm", "sd", 4, 1)
column("trsm trmm", "sdcz", 8, 4, 2)
column("trsm trmm", "sdc", 32, 16, 4, threads=64)
column("trsm trmm", "z", 16, 8, 4)
column("trsm trmm", "sdcz", 64, 128, 16)
column("trsm", "s", 128, 512, 32)
column("trsm", "dcz", 64, 256, 16)
column("trmm", "sdcz", 32, 256, 8)
column("trsm", "z", 32, 256, 8, for_amd=1)

utility("fill_pointers", threads=256)
utility("copy_batch", threads=256)
utility("scan_operand", "sdcz", threads=256)
utility("count_pieces", threads=256, resident=6)
utility("file_pieces", threads=256, resident=4)
utility("add_slices", "sdcz", threads=256)
