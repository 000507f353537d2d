"""Matrix-vector operations."""

from collections.abc import Iterator
from dataclasses import replace

from .model import (
    ALPHA,
    BETA,
    DIAG,
    TRANS_A,
    UPLO,
    Either,
    M,
    N,
    Quirk,
    Role,
    Routine,
    Rules,
    matrix,
    triangle,
    vector,
)
from .variants import WORDS, Kernel, Operation, Rounding, family

TRANS = replace(TRANS_A, name="trans")


def rank_one_update(name: str, types: str, comment: str) -> Routine:
    return Routine(
        name,
        (M, N, ALPHA, vector("x", M), vector("y", N), matrix("A", M, N, Role.UPDATED)),
        comment,
        Rules.LEVEL_2,
        empty_if_zero=(M, N),
        types=types,
        quirks=(Quirk.OUTPUT_SCANNED_FIRST,),
        column_order="M N alpha lda stride_a incx stride_x incy stride_y batch_count",
        like="ger",
    )


def triangular(name: str, comment: str) -> Routine:
    signature = (UPLO, TRANS_A, DIAG, N, triangle("A", N), vector("x", N, Role.FACTOR_AND_RESULT))
    return Routine(
        name, signature, comment, Rules.LEVEL_2, empty_if_zero=(N,), quirks=(Quirk.CHECKED_IN_A_QUERY,)
    )


ROUTINES = (
    Routine(
        "gemv",
        (
            *(TRANS, M, N, ALPHA, matrix("A", M, N), vector("x", Either(TRANS, N, M))),
            *(BETA, vector("y", Either(TRANS, M, N), Role.SCALED_BY_BETA)),
        ),
        """y = alpha op(A) x + beta y

        A is m x n as stored, and lda >= max(1, m). With alpha = 0, A and x are not read; with beta = 0,
        y is not. If m or n is 0, y is left as it is and not scaled, as in the reference BLAS.""",
        Rules.LEVEL_2,
        empty_if_zero=(M, N),
    ),
    rank_one_update(
        "ger",
        "sd",
        """A = A + alpha x y^T

        A is m x n, and lda >= max(1, m). With alpha = 0, nothing is read or written.""",
    ),
    rank_one_update("geru", "cz", "A = A + alpha x y^T\n\nger for complex types."),
    rank_one_update("gerc", "cz", "A = A + alpha x y^H\n\ngeru with y conjugated."),
    triangular(
        "trsv",
        """solves op(A) y = x, and stores y over x

        A is a triangle of order n, and lda >= max(1, n). A singular A is not reported.""",
    ),
    triangular("trmv", "x = op(A) x\n\nA is a triangle of order n, and lda >= max(1, n)."),
)

GEMV_N = Operation(
    "gemv_n", "m1k", ("gemv",), "mk-", is_empty_without_k=True, fixed_option="split", variable_option="split"
)
OPERATIONS = (
    GEMV_N,
    replace(GEMV_N, name="gemv_t", example_sizes="km-", example_is_transposed=True),
    Operation("ger", "mn1", ("ger", "geru", "gerc"), "mn-"),
)


def streaming(
    template: str, operations: str, types: str, shape: str, lanes: int, row_lanes: int, **parameters: int
) -> Iterator[Kernel]:
    """A group of lanes takes a piece. In a step, each loads `words` of the matrix, whatever the type.

    With too few registers for all of a step's loads the compiler makes them wait for each other, so z has
    fewer `resident_threads`.
    """
    parameters = {"tile_n": 1, "threads": max(lanes, 128), "words": 32, "resident_threads": 640, **parameters}
    words = parameters.pop("words") * row_lanes // parameters["tile_m"]
    resident_threads = parameters.pop("resident_threads")
    for letter in types:
        columns = max(1, min(8, words // WORDS[letter]))
        resident = (min(resident_threads, 512) if letter == "z" else resident_threads) // parameters[
            "threads"
        ]
        grid = {"lanes": lanes, "row_lanes": row_lanes, "columns": columns, "resident": resident}
        yield from family(
            template, operations, letter, f"{shape}_by_{lanes}", has_twin=1, **grid, **parameters
        )


def gemv(
    operation: str, types: str, m: int, lanes: int, row_lanes: int, **parameters: int
) -> Iterator[Kernel]:
    parameters.update(tile_m=m, chains=int(lanes == 256))
    return streaming("blas2/gemv", operation, types, f"rows_{m}", lanes, row_lanes, **parameters)


def ger(types: str, m: int, n: int, lanes: int, row_lanes: int, **parameters: int) -> Iterator[Kernel]:
    return streaming(
        "blas2/ger",
        "ger",
        types,
        f"tile_{m}x{n}",
        lanes,
        row_lanes,
        tile_m=m,
        tile_n=n,
        rounding=Rounding.ELEMENTWISE,
        **parameters,
    )


def trsv(
    operations: str, types: str, m: int, lanes: int, row_lanes: int = 0, **parameters: int
) -> Iterator[Kernel]:
    """With no lanes for the rectangle, the order is at most m."""
    shape = f"column_{m}" if row_lanes else f"order_{m}"
    parameters.update(tile_m=m, any_order=int(row_lanes > 0), resident_threads=512 if row_lanes else 640)
    return streaming(
        "blas2/trsv", operations, types, shape, lanes, row_lanes or 1, chains=int(lanes >= 128), **parameters
    )


KERNELS = (
    *gemv("gemv_n", "sdcz", 4, 1, 1, words=16, resident_threads=768),
    *gemv("gemv_n", "sdcz", 8, 4, 4),
    *gemv("gemv_n", "sdcz", 32, 32, 8),
    *gemv("gemv_n", "sdcz", 64, 128, 16),
    *gemv("gemv_n", "sdcz", 16, 256, 8, resident_threads=768),
    *gemv("gemv_n", "sdcz", 16, 512, 8, resident_threads=512),
    *gemv("gemv_n", "s", 32, 512, 16, resident_threads=1024),
    *gemv("gemv_n", "sdcz", 8, 128, 8),
    *gemv("gemv_t", "sdcz", 4, 128, 4),
    *gemv("gemv_t", "sdcz", 4, 1, 1, words=16, resident_threads=768),
    *gemv("gemv_t", "sdcz", 8, 4, 1),
    *gemv("gemv_t", "sdcz", 8, 8, 1),
    *gemv("gemv_t", "sz", 16, 32, 4),
    *gemv("gemv_t", "sdcz", 32, 128, 8),
    *gemv("gemv_t", "sdcz", 8, 256, 2),
    *ger("sdcz", 8, 8, 4, 4, words=16, resident_threads=768),
    *ger("sdcz", 32, 2, 32, 32, words=4),
    *ger("sdc", 32, 16, 8, 8),
    *ger("s", 128, 32, 32, 32),
    *ger("dcz", 128, 8, 32, 32),
    *trsv("trsm trmm", "sd", 4, 1),
    *trsv("trsm trmm", "sdcz", 8, 4, 2),
    *trsv("trsm trmm", "sdc", 32, 16, 4, threads=64),
    *trsv("trsm trmm", "z", 16, 8, 4),
    *trsv("trsm trmm", "sdcz", 64, 128, 16),
    *trsv("trsm", "s", 128, 512, 32),
    *trsv("trsm", "dcz", 64, 256, 16),
    *trsv("trmm", "sdcz", 32, 256, 8),
    *trsv("trsm", "z", 32, 256, 8, for_amd=1),
)
