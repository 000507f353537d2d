"""Matrix-vector operations."""

from collections.abc import Iterator
from dataclasses import replace

from .model import (
    ALPHA,
    BETA,
    DIAG,
    FIXED_SIZE,
    KL,
    KU,
    TRANS_A,
    UPLO,
    Argument,
    Either,
    K,
    Layout,
    M,
    N,
    Operand,
    Quirk,
    Role,
    Routine,
    Rules,
    Storage,
    band,
    matrix,
    packed,
    real,
    symmetric,
    triangle,
    vector,
)
from .variants import WORDS, Kernel, Operation, Rounding, family, for_any_sizes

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


Signature = tuple["Argument | Operand", ...]


def layouts_with(a: Operand) -> tuple[Layout, ...]:
    return tuple(Layout) if a.storage is Storage.DENSE else FIXED_SIZE


def bandwidth_of(a: Operand) -> tuple[Argument, ...]:
    return (K,) if a.storage is Storage.BAND else ()


def triangular(name: str, a: Operand, comment: str) -> Routine:
    signature: Signature = (
        UPLO,
        TRANS_A,
        DIAG,
        N,
        *bandwidth_of(a),
        a,
        vector("x", N, Role.FACTOR_AND_RESULT),
    )
    quirks = (Quirk.CHECKED_IN_A_QUERY,) if a.storage is Storage.DENSE else ()
    return Routine(
        name,
        signature,
        comment,
        Rules.LEVEL_2,
        (N,),
        layouts=layouts_with(a),
        quirks=quirks,
        like=f"tr{name[2:]}",
    )


def symmetric_product(name: str, types: str, a: Operand, comment: str) -> Routine:
    signature: Signature = (
        UPLO,
        N,
        *bandwidth_of(a),
        ALPHA,
        a,
        vector("x", N),
        BETA,
        vector("y", N, Role.SCALED_BY_BETA),
    )
    return Routine(
        name, signature, comment, Rules.LEVEL_2, (N,), types=types, layouts=layouts_with(a), like="symv"
    )


def symmetric_update(name: str, types: str, a: Operand, comment: str) -> Routine:
    vectors = (vector("x", N), vector("y", N))[: 2 if name.endswith("2") else 1]
    alpha = real(ALPHA) if name in ("her", "hpr") else ALPHA
    signature: Signature = (UPLO, N, alpha, *vectors, replace(a, role=Role.UPDATED))
    return Routine(
        name, signature, comment, Rules.LEVEL_2, (N,), types=types, layouts=layouts_with(a), like="syr"
    )


TRIANGLE, SYMMETRIC, HERMITIAN = triangle("A", N), symmetric("A", N, False), symmetric("A", N, True)
IN_A_BAND = "for a band of k diagonals beside the main one, with lda >= k + 1"
GEMV_TAIL = (vector("x", Either(TRANS, N, M)), BETA, vector("y", Either(TRANS, M, N), Role.SCALED_BY_BETA))

ROUTINES = (
    Routine(
        "gemv",
        (TRANS, M, N, ALPHA, matrix("A", M, N), *GEMV_TAIL),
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
        TRIANGLE,
        """solves op(A) y = x, and stores y over x

        A is a triangle of order n, and lda >= max(1, n). A singular A is not reported.""",
    ),
    triangular("trmv", TRIANGLE, "x = op(A) x\n\nA is a triangle of order n, and lda >= max(1, n)."),
    triangular("tbsv", band(TRIANGLE), f"trsv {IN_A_BAND}"),
    triangular("tbmv", band(TRIANGLE), f"trmv {IN_A_BAND}"),
    triangular("tpsv", packed(TRIANGLE), "trsv for a packed triangle"),
    triangular("tpmv", packed(TRIANGLE), "trmv for a packed triangle"),
    Routine(
        "gbmv",
        (TRANS, M, N, KL, KU, ALPHA, band(matrix("A", M, N)), *GEMV_TAIL),
        "gemv for a band of kl diagonals below the main one and ku above it, with lda >= kl + ku + 1",
        Rules.LEVEL_2,
        empty_if_zero=(M, N),
        layouts=FIXED_SIZE,
        like="gemv",
    ),
    symmetric_product(
        "symv",
        "sdcz",
        SYMMETRIC,
        "y = alpha A x + beta y\n\nA is symmetric, of order n. The scalars act as in gemv.",
    ),
    symmetric_product("hemv", "cz", HERMITIAN, "symv for a Hermitian A"),
    symmetric_product("sbmv", "sd", band(SYMMETRIC), f"symv {IN_A_BAND}"),
    symmetric_product("hbmv", "cz", band(HERMITIAN), f"hemv {IN_A_BAND}"),
    symmetric_product("spmv", "sd", packed(SYMMETRIC), "symv for a packed triangle"),
    symmetric_product("hpmv", "cz", packed(HERMITIAN), "hemv for a packed triangle"),
    symmetric_update(
        "syr",
        "sdcz",
        SYMMETRIC,
        "A = A + alpha x x^T\n\nA is symmetric, of order n. With alpha = 0, nothing is read or written.",
    ),
    symmetric_update("her", "cz", HERMITIAN, "A = A + alpha x x^H, for a Hermitian A and a real alpha"),
    symmetric_update("syr2", "sdcz", SYMMETRIC, "A = A + alpha x y^T + alpha y x^T, for a symmetric A"),
    symmetric_update("her2", "cz", HERMITIAN, "A = A + alpha x y^H + conj(alpha) y x^H, for a Hermitian A"),
    symmetric_update("spr", "sdcz", packed(SYMMETRIC), "syr for a packed triangle"),
    symmetric_update("hpr", "cz", packed(HERMITIAN), "her for a packed triangle"),
    symmetric_update("spr2", "sd", packed(SYMMETRIC), "syr2 for a packed triangle"),
    symmetric_update("hpr2", "cz", packed(HERMITIAN), "her2 for a packed triangle"),
)

GEMV_N = Operation(
    "gemv_n",
    "m1k",
    ("gemv", "gemv_wide_sums", "gemv_wide_output"),
    "mk-",
    is_empty_without_k=True,
    fixed_options="split",
    variable_options="split",
)
TBSV = Operation(
    "tbsv",
    "m1m",
    ("tpsv", "tbsv"),
    "-mk",
    like="trsm",
    is_triangular=True,
    is_structured=True,
    has_variable_sizes=False,
    fixed_options="chained",
)
OPERATIONS = (
    GEMV_N,
    replace(GEMV_N, name="gemv_t", example_sizes="km-", example_is_transposed=True),
    Operation("ger", "mn1", ("ger", "geru", "gerc"), "mn-"),
    Operation(
        "symv", "m1m", ("symv", "hemv", "gbmv", "sbmv", "hbmv", "spmv", "hpmv"), "mmk", is_structured=True
    ),
    Operation("syr", "mm1", ("syr", "her", "syr2", "her2", "spr", "hpr", "spr2", "hpr2"), "-m-"),
    TBSV,
    replace(TBSV, name="tbmv", example=("tpmv", "tbmv"), like="trmm"),
)


def streaming(
    template: str,
    operations: str,
    types: str,
    shape: str,
    lanes: int,
    row_lanes: int,
    rows: tuple[str, ...] = (),
    /,
    **parameters: int,
) -> Iterator[Kernel]:
    """A group of lanes takes a piece. In a step, each loads `words` of the matrix, whatever the type.

    With too few registers for all of a step's loads the compiler makes them wait for each other, so z has
    fewer `resident_threads`.
    """
    parameters = {
        "has_twin": 1,
        "tile_n": 1,
        "threads": max(lanes, 128),
        "words": 32,
        "resident_threads": 640,
        **parameters,
    }
    words = parameters.pop("words") * row_lanes // parameters["tile_m"]
    resident_threads = parameters.pop("resident_threads")
    for letter in types:
        columns = max(1, min(8, words // WORDS[letter]))
        resident = (min(resident_threads, 512) if letter == "z" else resident_threads) // parameters[
            "threads"
        ]
        grid = {"lanes": lanes, "row_lanes": row_lanes, "columns": columns, "resident": resident}
        yield from family(template, operations, letter, f"{shape}_by_{lanes}", rows, **grid, **parameters)


def gemv(
    operation: str,
    types: str,
    m: int,
    lanes: int,
    row_lanes: int,
    rows: tuple[str, ...] = (),
    /,
    **parameters: int,
) -> Iterator[Kernel]:
    parameters.update(tile_m=m, chains=int(lanes == 256))
    return streaming("blas2/gemv", operation, types, f"rows_{m}", lanes, row_lanes, rows, **parameters)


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
    operations: str,
    types: str,
    m: int,
    lanes: int,
    row_lanes: int = 0,
    rows: tuple[str, ...] = (),
    /,
    **parameters: int,
) -> Iterator[Kernel]:
    """With no lanes for the rectangle, the order is at most m."""
    shape = f"column_{m}" if row_lanes else f"order_{m}"
    parameters.update(tile_m=m, any_order=int(row_lanes > 0), resident_threads=512 if row_lanes else 640)
    return streaming(
        "blas2/trsv",
        operations,
        types,
        shape,
        lanes,
        row_lanes or 1,
        rows,
        chains=int(lanes >= 128),
        **parameters,
    )


def symv(
    types: str, m: int, lanes: int, row_lanes: int, rows: tuple[str, ...], words: int = 32
) -> Iterator[Kernel]:
    return streaming(
        "blas2/symv",
        "symv",
        types,
        f"rows_{m}",
        lanes,
        row_lanes,
        rows,
        tile_m=m,
        words=words,
        resident_threads=512,
    )


def short_sums(
    operation: str, m: int, threads: int, loads: int, rows: tuple[str, ...], types: str = "sdcz"
) -> Iterator[Kernel]:
    shape = {"tile_m": m, "tile_n": 1, "threads": threads, "loads": loads, "has_twin": 1}
    return family("blas2/short_sums", operation, types, f"short_{m}_by_{threads}", rows, **shape)


def syr(m: int, n: int, lanes: int, row_lanes: int, rows: tuple[str, ...]) -> Iterator[Kernel]:
    shape = {"tile_m": m, "tile_n": n, "lanes": lanes, "row_lanes": row_lanes, "threads": 128, "has_twin": 1}
    return family(
        "blas2/syr", "syr", "sdcz", f"tile_{m}x{n}_by_{lanes}", rows, rounding=Rounding.ELEMENTWISE, **shape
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
    *gemv("gemv_t", "sdz", 4, 128, 4),
    *gemv("gemv_t", "sdcz", 4, 1, 1, words=16, resident_threads=768),
    *gemv("gemv_t", "sdcz", 8, 4, 1),
    *gemv("gemv_t", "sdcz", 8, 8, 1),
    *gemv("gemv_t", "sz", 16, 32, 4),
    *gemv("gemv_t", "sdcz", 32, 128, 8),
    *gemv("gemv_t", "sdcz", 8, 256, 2),
    *gemv("gemv_n", "hb", 32, 32, 16, for_any_sizes("k<=128")),
    *gemv("gemv_n", "hb", 64, 256, 16, ("fixed {} split", "variable {}")),
    *gemv("gemv_t", "hb", 8, 32, 2, for_any_sizes("k<=512")),
    *gemv("gemv_t", "hb", 8, 256, 2, ("fixed {} split", "variable {}")),
    *ger("sdcz", 8, 8, 4, 4, words=16, resident_threads=768),
    *ger("sdcz", 32, 2, 32, 32, words=4),
    *ger("sdc", 32, 16, 8, 8),
    *ger("s", 128, 32, 32, 32),
    *ger("dcz", 128, 8, 32, 32),
    *trsv("trsm trmm", "sd", 4, 1),
    *trsv("trsm", "sdcz", 8, 4, 2),
    *trsv("trmm", "sdcz", 8, 4, 2, for_amd=1),
    *trsv("trsm trmm", "sdc", 32, 16, 4, threads=64),
    *trsv("trsm trmm", "z", 16, 8, 4),
    *trsv("trsm trmm", "sdcz", 64, 128, 16),
    *trsv("trsm", "s", 128, 512, 32),
    *trsv("trsm", "dcz", 64, 256, 16),
    *trsv("trmm", "sdcz", 32, 256, 8),
    *trsv("trsm", "z", 32, 256, 8, for_amd=1),
    *short_sums("symv", 4, 128, 1, ("fixed k<=64 outputs<=1024 {}",)),
    *short_sums("tbmv", 32, 256, 1, ("fixed m<=32 {}",)),
    *short_sums("tbmv", 128, 512, 4, ("fixed m<=128 batch<=128 {}", "fixed m<=256 k<=64 batch<=128 {}")),
    *short_sums(
        "tbmv", 512, 512, 4, ("fixed m<=512 k<=32 batch<=128 {}", "fixed m<=2048 k<=8 batch<=128 {}")
    ),
    *short_sums("gemv_t", 4, 128, 2, (), "dcz"),
    *short_sums("trmm", 16, 128, 2, ()),
    *symv("z", 8, 128, 8, ("fixed outputs<=1024 batch<=256 {}",), words=16),
    *symv("sdc", 8, 128, 8, ("fixed outputs<=1024 batch<=256 {}", "fixed m>=65 outputs<=4224 {}"), words=16),
    *symv("sdcz", 8, 16, 4, for_any_sizes("k<=16"), words=16),
    *symv("sdcz", 32, 32, 8, ("fixed k<=64 {}", "variable k<=64 {}")),
    *symv("z", 16, 256, 16, ("fixed outputs<=6400 {}", "variable m>=513 {}")),
    *symv("sdc", 32, 256, 16, ("fixed outputs<=8192 {}", "variable m>=513 {}")),
    *symv("sdcz", 64, 256, 16, for_any_sizes("")),
    *syr(8, 8, 16, 8, ("fixed outputs<=65536 {}", *for_any_sizes("m<=24"))),
    *syr(32, 16, 32, 16, for_any_sizes("")),
    *trsv("tbsv tbmv", "sdc", 32, 16, 4, ("fixed m<=64 columns>=512 {}",), threads=64, has_twin=0),
    *trsv("tbmv", "sdcz", 32, 256, 8, ("fixed m<=96 {}", "fixed columns>=256 {}", "fixed {} chained")),
    *trsv("tbsv", "sdcz", 32, 256, 8, ("fixed m<=32 {}",)),
    *trsv(
        "tbsv",
        "sdcz",
        64,
        128,
        16,
        ("fixed m<=128 {}", "fixed columns>=256 {}", "fixed {} chained"),
        has_twin=0,
    ),
)
