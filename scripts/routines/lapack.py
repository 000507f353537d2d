"""Cholesky and LU, with rocSOLVER's arguments."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .level3 import BY_SUBSTITUTION, dataflow, past_a_warp
from .model import (
    ALPHA,
    DIAG,
    FIXED_SIZE,
    TRANS_A,
    UPLO,
    Argument,
    Element,
    Kind,
    M,
    N,
    Operand,
    Quirk,
    Role,
    Routine,
    Rules,
    Structure,
    data,
    matrix,
    per_problem,
    real,
    stride,
    symmetric,
    triangle,
    vector,
)
from .variants import WORDS, Kernel, Operation, Rounding, family, for_any_sizes

NRHS = Argument(Kind.SIZE, "nrhs", "k", "--nrhs", "nrhs", "nrhs")
K1, K2 = (
    Argument(Kind.SIZE, "k1", "kl", "--k1", "k1", "k1"),
    Argument(Kind.SIZE, "k2", "ku", "--k2", "k2", "k2"),
)
INFO = per_problem("info", Element.INDEX_TYPE)
B = matrix("B", N, NRHS, Role.FACTOR_AND_RESULT)
FACTORS, SQUARE = matrix("A", N, N), matrix("A", N, N, Role.TRANSFORMED)
RECTANGLE = matrix("A", M, N, Role.TRANSFORMED)
HERMITIAN = symmetric("A", N, True, Role.TRANSFORMED)
INVERSE = matrix("C", N, N, Role.RESULT)


def pivots(role: Role = Role.FACTOR, rows: Argument = N) -> Operand:
    arguments = (data("ipiv", Element.INDEX_TYPE), stride("ipiv", "p"))
    return Operand("ipiv", role, Structure.PIVOTS, rows, N, arguments, Element.INDEX_TYPE)


def strided_pivots() -> Operand:
    increment = replace(vector("x", K2).arguments[1], operand="ipiv")
    return replace(
        pivots(),
        structure=Structure.VECTOR,
        rows=None,
        columns=K2,
        arguments=(*pivots().arguments, increment),
    )


def routine(name: str, signature: tuple[Argument | Operand, ...], comment: str, like: str = "") -> Routine:
    sizes = tuple(size for size in (M, N, NRHS) if size in signature)
    return Routine(name, signature, comment, Rules.LAPACK, sizes, like=like)


ROUTINES = (
    routine(
        "potrf",
        (UPLO, N, HERMITIAN, INFO),
        """factors a positive definite A of order n in place, as L L^H (lower) or U^H U (upper)

        info = i > 0 says that pivot i is not positive, or is NaN. Only the first i - 1 rows and columns of
        the factor then mean anything.""",
    ),
    routine(
        "potrs",
        (UPLO, N, NRHS, triangle("A", N), B),
        "solves A X = B with the factor from potrf\n\nB is n x nrhs, and X replaces it.",
    ),
    routine(
        "posv",
        (UPLO, N, NRHS, HERMITIAN, B, INFO),
        "potrf and then potrs\n\nA problem that fails keeps its B. With nrhs = 0, nothing is factored.",
    ),
    routine(
        "potri",
        (UPLO, N, HERMITIAN, INFO),
        """replaces the factor from potrf by that triangle of the inverse of A

        info = i > 0 says that element i of the factor's diagonal is the first zero. A is then unchanged.""",
    ),
    routine(
        "getrf",
        (M, N, RECTANGLE, pivots(Role.RESULT, M), INFO),
        """factors an m x n matrix in place as P A = L U, with partial pivoting

        L has a unit diagonal, which is not stored. ipiv has min(m, n) entries. info = i > 0 says that U(i, i)
        is the first zero; the factors are complete all the same.""",
    ),
    routine(
        "getrf_npvt",
        (M, N, RECTANGLE, INFO),
        "getrf with no pivoting\n\nPast a zero pivot, the factors mean nothing.",
        like="getrf",
    ),
    routine(
        "getrf_static",
        (M, N, replace(real(ALPHA), name="tolerance"), RECTANGLE, INFO),
        """getrf_npvt with static pivoting, as sparse solvers use it

        A pivot whose |re| + |im| is below `tolerance` is replaced by that, with the sign of its real part.
        info counts the replacements. The pointer mode and the batch stride of alpha apply to `tolerance`.""",
        like="getrf",
    ),
    routine(
        "getrs",
        (replace(TRANS_A, name="trans"), N, NRHS, FACTORS, pivots(), B),
        "solves op(A) X = B with the factors from getrf\n\nB is n x nrhs, and X replaces it.",
    ),
    routine(
        "getrs_npvt",
        (replace(TRANS_A, name="trans"), N, NRHS, FACTORS, B),
        "getrs with the factors from getrf_npvt",
        like="getrs",
    ),
    routine(
        "gesv",
        (N, NRHS, SQUARE, pivots(Role.RESULT), B, INFO),
        "getrf and then getrs\n\nA singular problem keeps its B. With nrhs = 0, nothing is factored.",
    ),
    routine(
        "getri",
        (N, SQUARE, pivots(), INFO),
        """replaces the factors from getrf by the inverse of A

        info = i > 0 says that U(i, i) is the first zero. The output is then unchanged.""",
    ),
    routine(
        "getri_outofplace",
        (N, FACTORS, pivots(), INVERSE, INFO),
        "getri that stores the inverse in C, which must not overlap A",
        like="getri",
    ),
    routine("getri_npvt", (N, SQUARE, INFO), "getri with the factors from getrf_npvt", like="getri"),
    routine(
        "getri_npvt_outofplace",
        (N, FACTORS, INVERSE, INFO),
        "getri_outofplace with the factors from getrf_npvt",
        like="getri",
    ),
    routine(
        "trtri_inplace",
        (UPLO, DIAG, N, triangle("A", N, Role.TRANSFORMED), INFO),
        """trtri as LAPACK and rocSOLVER have it

        info = i > 0 says that A(i, i) is the first zero. A is then unchanged.""",
    ),
    replace(
        routine(
            "laswp",
            (N, matrix("A", K2, N, Role.TRANSFORMED), K1, K2, strided_pivots()),
            """swaps rows k1 to k2 of the n columns of A with the rows that ipiv names

            Rows count from 1, and row i has entry k1 + (i - k1) |incx| of ipiv. The swaps are made in turn,
            from k2 down if incx is negative.""",
        ),
        layouts=FIXED_SIZE,
        quirks=(Quirk.RANGE_OF_ROWS,),
    ),
)

POTRF = Operation(
    "potrf",
    "mmm",
    ("potrf",),
    "-m-",
    is_triangular=True,
    is_sequential=True,
    is_empty_without_k=True,
    fixed_options="chained",
    variable_options="chained",
)
GETRF = replace(
    POTRF, name="getrf", sizes="mnm", example=("getrf", "getrf_npvt", "getrf_static"), example_sizes="mn-"
)
OPERATIONS = (
    POTRF,
    GETRF,
    replace(
        GETRF,
        name="getrf_tall",
        like="getrf",
        has_variable_sizes=False,
        is_tunable=False,
        fixed_options="",
        variable_options="",
    ),
    replace(
        POTRF,
        name="lauum",
        example=("potri", "getri", "getri_npvt_outofplace"),
        is_empty_without_k=False,
        is_tunable=False,
    ),
    Operation(
        "getrs", "mnm", ("getrs", "potrs", "getrs_npvt"), "-mn", is_triangular=True, has_variable_sizes=False
    ),
    Operation("laswp", "mnm", ("laswp",), "-nm", is_triangular=True, is_tunable=False),
)


def by_lanes(operation: str, order: int, resident: tuple[int, int, int, int]) -> Iterator[Kernel]:
    shape = {"tile_m": order, "tile_n": 32 if order == 24 else order, "threads": 64, **BY_SUBSTITUTION}
    for letter, blocks in zip("sdcz", resident):
        variant, rows = f"lanes_{order}", for_any_sizes("")
        yield from family(
            f"lapack/{operation}_small", operation, letter, variant, rows, resident=blocks, **shape
        )


def by_pairs_of_rows(variant: str, order: int, types: str) -> Iterator[Kernel]:
    """For large batches. It rounds as one row to a lane does, so a batch plan may choose either."""
    shape = {"tile_m": order, "tile_n": order // 2, "threads": 64, "rounding": Rounding.SUBSTITUTION}
    return family("lapack/getrf_small", "getrf", types, variant, resident=16, **shape)


def by_rows(
    threads: int, rows_each: int, rows: tuple[str, ...], operation: str = "getrf"
) -> Iterator[Kernel]:
    """A thread's part of a panel takes 64 registers, or in single precision 32."""
    for letter in "sdcz":
        width = min(32, 64 // WORDS[letter]) // rows_each
        shape = {"tile_m": threads * rows_each, "tile_n": width, "threads": threads}
        shape["chains"] = shape["for_nvidia"] = int(operation == "getrf_tall")
        resident = max(1, (768 if letter == "s" else 512) // threads)
        variant = f"rows_{threads * rows_each}_by_{threads}"
        yield from family("lapack/getrf_block", operation, letter, variant, rows, resident=resident, **shape)


def by_warps(order: int, rows: tuple[str, ...]) -> Iterator[Kernel]:
    shape = {"tile_m": order, "tile_n": 1, "threads": 64, "has_twin": 1}
    return family("lapack/getrs_vector", "getrs", "sdcz", f"rows_{order}", rows, **shape)


def solves_by_lanes(order: int, resident: tuple[int, int, int, int]) -> Iterator[Kernel]:
    shape = {"tile_m": order, "tile_n": order, "threads": 64, "staged": 1, **BY_SUBSTITUTION}
    for letter, blocks in zip("sdcz", resident):
        rows = ("fixed {}",)
        yield from family(
            "blas3/trsm_small", "getrs", letter, f"lanes_{order}", rows, resident=blocks, **shape
        )


def panels(letters: str, threads: int) -> Iterator[Kernel]:
    rows = ("fixed m>=1025 n<=256 batch<=32 {} chained", "fixed n<=64 {}", "variable {} chained")
    shape = {"tile_m": threads, "tile_n": 4, "threads": threads, "chains": 1, "rounding": Rounding.FMA}
    return family("lapack/getrf_panels", "getrf", letters, "panels_8", rows, **shape)


KERNELS = (
    *(
        kernel
        for operation in ("potrf", "getrf")
        for kernel in (
            *by_lanes(operation, 4, (16, 16, 16, 16)),
            *by_lanes(operation, 8, (16, 16, 16, 12)),
            *by_lanes(operation, 16, (16, 12, 12, 8)),
            *by_lanes(operation, 24, (14, 10, 10, 6)),
            *by_lanes(operation, 32, (12, 8, 8, 4)),
        )
    ),
    *by_pairs_of_rows("order_2_by_1", 2, "sdcz"),
    *by_pairs_of_rows("pairs_8", 8, "s"),
    *past_a_warp("lapack/potrf_small", "potrf", 40, {"s": 8, "d": 6, "c": 6, "z": 4}),
    *past_a_warp("lapack/potrf_small", "potrf", 48, {"s": 6}),
    *past_a_warp("lapack/getrf_small", "getrf", 40, {"s": 8, "d": 4}),
    *dataflow("potrf"),
    *dataflow("lauum"),
    *by_rows(64, 1, ("fixed n<=128 {}", "variable {}")),
    *by_rows(128, 1, ("fixed n<=256 {}", "variable {}")),
    *by_rows(256, 1, ("fixed n<=64 {}", "variable {}")),
    *by_rows(512, 1, ("fixed n<=64 {}", "variable {}")),
    *by_rows(512, 2, ("fixed n<=64 {}", "variable {}")),
    *by_rows(512, 1, ("fixed m>=1537 {}", "fixed m>=1025 n<=256 {}", "fixed m>=513 n<=32 {}"), "getrf_tall"),
    *panels("sdc", 512),
    *panels("z", 256),
    *family(
        "lapack/getrs_tiny",
        "getrs",
        "sdcz",
        "order_2_by_1",
        ("fixed n<=2 {}",),
        tile_m=2,
        tile_n=2,
        threads=64,
        has_twin=1,
    ),
    *family(
        "lapack/getrs_tiny",
        "getrs",
        "sdc",
        "order_4_by_1",
        ("fixed n<=2 batch>=8192 {}", "fixed m<=3 n<=3 batch>=8192 {}"),
        tile_m=4,
        tile_n=4,
        threads=64,
        has_twin=1,
    ),
    *by_warps(8, ("fixed m>=2 m<=16 n<=1 batch>=4096 {}",)),
    *by_warps(
        32,
        (
            "fixed m>=17 m<=96 n<=2 {}",
            "fixed m>=17 m<=64 n<=16 columns<=1024 {}",
            "fixed m>=17 m<=512 n<=2 batch>=256 {}",
        ),
    ),
    *solves_by_lanes(4, (16, 16, 16, 12)),
    *solves_by_lanes(8, (16, 16, 16, 10)),
    *solves_by_lanes(16, (16, 10, 10, 6)),
    *solves_by_lanes(32, (12, 6, 6, 4)),
    *family("lapack/laswp", "laswp", "sdcz", "columns_8", for_any_sizes(""), tile_m=32, tile_n=8, threads=64),
)
