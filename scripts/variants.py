"""Every kernel that is built: a template of library/src/kernels/, and the macros that it is expanded with.

threads is the block's size, and resident the number of blocks for which a processor must have registers.
tile_m x tile_n is the part of the output in one piece. Each template explains its other parameters.
"""

from dataclasses import dataclass

KERNELS: list["Kernel"] = []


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
            KERNELS.append(Kernel(name, template, operation, letter, variant, {"resident": 1, **parameters}))


def utility(template: str, types: str = "", **parameters: int) -> None:
    """Add <type><template> for each type, or with no types one kernel named as its template."""
    for letter in types or [""]:
        name = letter + template
        KERNELS.append(Kernel(name, template, "utility", letter, template, {"resident": 1, **parameters}))


def lanes(operations: str, types: str, order: int, width: int) -> None:
    family("lanes", operations, types, f"lanes_{order}", tile_m=order, tile_n=width, threads=64)


def tiles(operations: str, types: str, engine: str, m: int, n: int, **parameters: int) -> None:
    """The engine is fma, mma (the matrix unit, in the type's precision) or wide (that unit in double)."""
    engines = {"use_matrix_unit": int(engine != "fma"), "wide": int(engine == "wide")}
    family("tiles", operations, types, f"{engine}_{m}x{n}", tile_m=m, tile_n=n, **engines, **{"look_ahead": 1, **parameters})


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


def gemv(operation: str, m: int, lanes: int, row_lanes: int, **parameters: int) -> None:
    streaming("gemv", operation, "sdcz", f"rows_{m}", lanes, row_lanes, tile_m=m, **parameters)


def ger(m: int, n: int, lanes: int, row_lanes: int, **parameters: int) -> None:
    streaming("ger", "ger", "sdcz", f"tile_{m}x{n}", lanes, row_lanes, tile_m=m, tile_n=n, **parameters)


def column(operations: str, m: int, lanes: int, row_lanes: int = 0, **parameters: int) -> None:
    """With no lanes for the rectangle, the order is at most m."""
    shape = f"column_{m}" if row_lanes else f"order_{m}"
    parameters.update(tile_m=m, walks=int(row_lanes > 0), crowd=512 if row_lanes else 640)
    streaming("column", operations, "sdcz", shape, lanes, row_lanes or 1, **parameters)


LEVEL_3 = "gemm trmm trsm"

for order, width in ((4, 4), (8, 8), (16, 16), (32, 32)):
    lanes("trmm trsm trtri", "sdcz", order, width)
lanes("trtri", "sdcz", 64, 64)

for engine in ("fma", "mma"):
    tiles(LEVEL_3, "sd", engine, 64, 64, threads=128, teams_m=1, stages=3, resident=3)
    tiles(LEVEL_3, "c", engine, 64, 64, threads=128, teams_m=1, stages=3, resident=3)
    tiles(LEVEL_3, "z", engine, 64, 32, threads=128, teams_m=2, stages=2, resident=3)
tiles(LEVEL_3, "s", "wide", 64, 64, threads=128, teams_m=1, stages=4, resident=4)
tiles(LEVEL_3, "c", "wide", 64, 32, threads=128, teams_m=2, stages=3, resident=3)

gemv("gemv_n gemv_t", 4, 1, 1, words=16, crowd=768)
gemv("gemv_n", 8, 4, 4)
gemv("gemv_n", 16, 8, 4)
gemv("gemv_n", 64, 128, 16)
gemv("gemv_n", 16, 256, 8, crowd=768)
gemv("gemv_t", 8, 4, 1)
gemv("gemv_t", 8, 8, 1)
gemv("gemv_t", 16, 32, 4)
gemv("gemv_t", 32, 128, 8)
gemv("gemv_t", 8, 256, 2)
ger(8, 8, 4, 4, words=16, crowd=768)
ger(32, 16, 8, 8)
ger(128, 8, 32, 32)
column("trsm trmm", 4, 1)
column("trsm trmm", 8, 4, 2)
column("trsm trmm", 16, 8, 4)
column("trsm trmm", 32, 64, 8, threads=64)
column("trsm", 64, 256, 16)
column("trmm", 32, 256, 8)

utility("fill_pointers", threads=256)
utility("copy_batch", threads=256)
utility("scan_operand", "sdcz", threads=256)
utility("count_pieces", threads=256, resident=6)
utility("file_pieces", threads=256, resident=6)
utility("add_slices", "sdcz", threads=256)
