"""Matrix-matrix operations."""

from collections.abc import Iterator
from dataclasses import replace

from .model import (
    ALPHA,
    BETA,
    DIAG,
    SIDE,
    TRANS_A,
    TRANS_B,
    UPLO,
    Argument,
    Either,
    K,
    M,
    N,
    Operand,
    Quirk,
    Role,
    Routine,
    Rules,
    keyed,
    matrix,
    operated,
    real,
    symmetric,
    triangle,
    vector,
)
from .variants import Kernel, Operation, Rounding, family

ORDER = Either(SIDE, M, N)
TRSM_HEAD = (SIDE, UPLO, TRANS_A, DIAG, keyed(M, "m"), keyed(N, "n"), ALPHA)
TRMM_HEAD = (SIDE, UPLO, keyed(TRANS_A, "transa"), *TRSM_HEAD[3:])
TRSM_A, TRSM_B = triangle("A", ORDER, stride_key="stride_A"), matrix("B", M, N, stride_key="stride_B")
TRSM_X = matrix("X", M, N, Role.RESULT, letter="c", stride_key="stride_X")

TRANS = replace(TRANS_A, name="trans")


def symmetric_product(name: str, comment: str) -> Routine:
    is_hermitian = name == "hemm"
    signature = (
        SIDE,
        UPLO,
        M,
        N,
        ALPHA,
        symmetric("A", ORDER, is_hermitian),
        matrix("B", M, N),
        BETA,
        matrix("C", M, N, Role.SCALED_BY_BETA),
    )
    return Routine(
        name, signature, comment, Rules.LEVEL_3, (M, N), types="cz" if is_hermitian else "sdcz", like="symm"
    )


def rank_k_update(name: str, comment: str) -> Routine:
    is_hermitian, has_b = name.startswith("he"), name[3:] != "k"
    factors: tuple[Operand, ...] = (operated("A", TRANS, N, K), operated("B", TRANS, N, K))[: 1 + has_b]
    alpha: Argument = real(ALPHA) if name == "herk" else ALPHA
    output = (real(BETA) if is_hermitian else BETA, symmetric("C", N, is_hermitian, Role.SCALED_BY_BETA))
    quirk = Quirk.NO_PLAIN_TRANSPOSE if is_hermitian else Quirk.NO_CONJUGATE_TRANSPOSE
    return Routine(
        name,
        (UPLO, TRANS, N, K, alpha, *factors, *output),
        comment,
        Rules.LEVEL_3,
        (N,),
        K,
        types="cz" if is_hermitian else "sdcz",
        quirks=(quirk,),
        like="syr2k" if "2" in name else "syrk",
    )


ROUTINES = (
    Routine(
        "gemm",
        (
            *(TRANS_A, TRANS_B, M, N, K, keyed(ALPHA, "alpha")),
            *(operated("A", TRANS_A, M, K), operated("B", TRANS_B, K, N)),
            *(keyed(BETA, "beta"), matrix("C", M, N, Role.SCALED_BY_BETA)),
        ),
        """C = alpha op(A) op(B) + beta C

        op(A) is m x k, op(B) is k x n and C is m x n. With alpha = 0 or k = 0, A and B are not read and C
        becomes beta C. With beta = 0, C is not read.""",
        Rules.LEVEL_3,
        empty_if_zero=(M, N),
        no_product_if_zero=K,
        types="sdczh",
        column_order="transA transB M N K alpha lda stride_a beta ldb stride_b ldc stride_c batch_count",
    ),
    Routine(
        "trsm",
        (*TRSM_HEAD, TRSM_A, replace(TRSM_B, role=Role.FACTOR_AND_RESULT)),
        """solves op(A) X = alpha B (left side) or X op(A) = alpha B (right side), and stores X over B

        B is m x n. A is a triangle of order m on the left and n on the right. With alpha = 0, B becomes zero
        and neither matrix is read. A singular A is not reported: it gives Inf or NaN.""",
        Rules.LEVEL_3,
        empty_if_zero=(M, N),
        quirks=(Quirk.CHECKED_IN_A_QUERY,),
    ),
    Routine(
        "trsm_outofplace",
        (*TRSM_HEAD, TRSM_A, TRSM_B, TRSM_X),
        """trsm that stores the solution in X

        X may be B, with the same leading dimension and stride. Otherwise they must not overlap, and B is
        unchanged.""",
        Rules.LEVEL_3,
        empty_if_zero=(M, N),
        reuses="B",
        quirks=(Quirk.CHECKED_IN_A_QUERY,),
        like="trsm",
    ),
    Routine(
        "trmm",
        (*TRMM_HEAD, triangle("A", ORDER), matrix("B", M, N), matrix("C", M, N, Role.RESULT)),
        """C = alpha op(A) B (left side) or C = alpha B op(A) (right side)

        B and C are m x n. A is a triangle of order m on the left and n on the right. C may be B, with the
        same leading dimension and stride; otherwise they must not overlap. With alpha = 0, C becomes zero
        and neither A nor B is read.""",
        Rules.LEVEL_3,
        empty_if_zero=(M, N),
        reuses="B",
        quirks=(Quirk.IN_PLACE_BY_DEFAULT,),
    ),
    symmetric_product(
        "symm",
        """C = alpha A B + beta C (left side) or C = alpha B A + beta C (right side)

        B and C are m x n. A is symmetric, of order m on the left and n on the right. The scalars act as in
        gemm.""",
    ),
    symmetric_product("hemm", "symm for a Hermitian A"),
    rank_k_update(
        "syrk",
        """C = alpha op(A) op(A)^T + beta C

        op(A) is n x k, and C is symmetric. The scalars act as in gemm. A complex type takes no conjugate
        transpose.""",
    ),
    rank_k_update(
        "herk",
        "C = alpha op(A) op(A)^H + beta C, for a Hermitian C and real scalars\n\nIt takes no plain "
        "transpose.",
    ),
    rank_k_update("syr2k", "C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, otherwise as syrk"),
    rank_k_update("her2k", "C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, otherwise as herk"),
    rank_k_update("syrkx", "C = alpha op(A) op(B)^T + beta C, otherwise as syrk"),
    rank_k_update("herkx", "C = alpha op(A) op(B)^H + beta C, otherwise as her2k"),
    Routine(
        "gemmt",
        (
            UPLO,
            TRANS_A,
            TRANS_B,
            N,
            K,
            ALPHA,
            operated("A", TRANS_A, N, K),
            operated("B", TRANS_B, K, N),
            BETA,
            triangle("C", N, Role.SCALED_BY_BETA),
        ),
        "gemm on one triangle of C, which is n x n",
        Rules.LEVEL_3,
        empty_if_zero=(N,),
        no_product_if_zero=K,
        like="gemm",
    ),
    Routine(
        "geam",
        (
            TRANS_A,
            TRANS_B,
            M,
            N,
            ALPHA,
            operated("A", TRANS_A, M, N),
            BETA,
            replace(operated("B", TRANS_B, M, N), role=Role.ADDEND),
            matrix("C", M, N, Role.RESULT),
        ),
        """C = alpha op(A) + beta op(B)

        C is m x n. A matrix whose scalar is 0 is not read. C may be A or B, if that is not transposed and
        has the
        same leading dimension.""",
        Rules.LEVEL_3,
        empty_if_zero=(M, N),
        quirks=(Quirk.OUTPUT_MAY_BE_AN_INPUT,),
    ),
    Routine(
        "dgmm",
        (SIDE, M, N, matrix("A", M, N), vector("x", ORDER), matrix("C", M, N, Role.RESULT)),
        "C = diag(x) A (left side) or C = A diag(x) (right side)\n\nA and C are m x n, and may be the "
        "same. incx may be 0.",
        Rules.LEVEL_3,
        empty_if_zero=(M, N),
        quirks=(Quirk.ANY_INCREMENT,),
    ),
)

TRSM = Operation(
    "trsm",
    "mnm",
    ("trsm_outofplace",),
    "mn-",
    is_triangular=True,
    fixed_options="chained",
    variable_options="chained",
)
OPERATIONS = (
    Operation(
        "gemm",
        "mnk",
        ("gemm", "gemm_ex_wide_sums", "gemm_ex_wide_output"),
        fixed_options="split",
        variable_options="split",
    ),
    TRSM,
    replace(TRSM, name="trmm", example=("trmm",), fixed_options="chained split"),
    Operation("symm", "mnm", ("symm", "hemm"), "mn-", like="gemm", is_structured=True, fixed_options="split"),
    Operation("syr2k", "mmk", ("syr2k", "her2k"), "-mk", like="gemm", has_variable_sizes=False),
)

BY_SUBSTITUTION = {"has_twin": 1, "rounding": Rounding.SUBSTITUTION}


def lanes(operations: str, order: int, width: int, resident: tuple[int, int, int, int]) -> Iterator[Kernel]:
    for letter, blocks in zip("sdcz", resident):
        shape = {"tile_m": order, "tile_n": width, "threads": 64, "resident": blocks}
        yield from family(
            "blas3/trsm_small", operations, letter, f"lanes_{order}", staged=1, **shape, **BY_SUBSTITUTION
        )


def past_a_warp(
    template: str, operation: str, order: int, resident: dict[str, int], **parameters: int
) -> Iterator[Kernel]:
    """More rows than a warp has lanes. They take most of the registers, so only measured tables use them."""
    shape = {"tile_m": order, "tile_n": 32, "threads": 64, "for_nvidia": 1, "rounding": Rounding.SUBSTITUTION}
    shape.update(parameters)
    for letter, blocks in resident.items():
        yield from family(template, operation, letter, f"lanes_{order}", resident=blocks, **shape)


def direct(operations: str, types: str, order: int, width: int) -> Iterator[Kernel]:
    shape = {"tile_m": order, "tile_n": width, "threads": 64}
    return family(
        "blas3/trsm_small",
        operations,
        types,
        f"direct_{order}",
        staged=0,
        for_amd=1,
        **shape,
        **BY_SUBSTITUTION,
    )


def cells(order: int, resident: int) -> Iterator[Kernel]:
    shape = {"tile_m": order, "tile_n": order, "threads": 128, "resident": resident, "has_twin": 1}
    return family("blas3/gemm_small", "gemm", "sdcz", f"cells_{order}x{order}", **shape)


def of_engine(engine: str) -> dict[str, int]:
    """The engine is fma, mma (the matrix unit, in the type's precision) or wide (that unit in double)."""
    return {
        "use_matrix_unit": engine != "fma",
        "wide": engine == "wide",
        "rounding": Rounding[engine.upper()],
    }


def tiles(
    operations: str, types: str, engine: str, m: int, n: int, suffix: str = "", /, **parameters: int
) -> Iterator[Kernel]:
    parameters = {"waves_m": 1, "stages": 3, "tile_m": m, "tile_n": n, **parameters}
    parameters.update(of_engine(engine))
    for operation in operations.split():
        parameters["chains"] = int(operation not in ("trsm_inv", "symm"))
        parameters["has_twin"] = int(
            operation != "trsm_inv" and engine != "fma" and m * n <= 1024 and not suffix
        )
        yield from family(
            "blas3/gemm_trsm_tiled", operation, types, f"{engine}_{m}x{n}{suffix}", **parameters
        )


def prefetching(operations: str, types: str, engine: str, m: int, n: int, threads: int) -> Iterator[Kernel]:
    return tiles(
        operations, types, engine, m, n, f"_by_{threads}", threads=threads, waves_m=2, stages=1, for_amd=1
    )


def dataflow(operation: str, has_fixed_rows: bool = True) -> Iterator[Kernel]:
    """The kernels of lapack/ that work through a square in place, tile by tile."""
    fixed = ("fixed m<=512 batch>=128 {}", "fixed m<=64 {}", "fixed {} chained") if has_fixed_rows else ()
    rows = (*fixed, "variable m<=512 {}", "variable {} chained")

    def square(types: str, engine: str, order: int, threads: int, resident: int) -> Iterator[Kernel]:
        shape = {"tile_m": order, "tile_n": order, "threads": threads, "stages": order // 16, "chains": 1}
        shape.update(of_engine(engine), resident=resident, waves_m=2 if threads == 256 else 1)
        own_rows = rows if engine == "fma" else ()
        return family(
            f"lapack/{operation}_tiled", operation, types, f"{engine}_{order}x{order}", own_rows, **shape
        )

    yield from square("sdcz", "fma", 32, threads=256, resident=2)
    for letter, engine, resident in (("s", "wide", 8), ("d", "mma", 8), ("c", "wide", 6), ("z", "mma", 4)):
        yield from square(letter, engine, 32, threads=64, resident=resident)
        if operation == "potrf" and letter != "z":
            yield from square(letter, engine, 64, threads=128, resident=2 if letter == "c" else 3)


def sliced(
    operation: str, letter: str, engine: str, threads: int, k_tiles: int, resident: int
) -> Iterator[Kernel]:
    shape = {"tile_m": 16, "tile_n": 16, "threads": threads, "k_tiles": k_tiles, "resident": resident}
    unit = {
        "use_matrix_unit": 1,
        "wide": int(engine == "wide"),
        "has_twin": 1,
        "chains": int(operation == "trmm"),
    }
    return family("blas3/gemm_sliced", operation, letter, f"sliced_by_{threads}", **shape, **unit)


LEVEL_3 = "gemm trmm trsm"
TRIANGULAR = "trmm trsm trsm_inv"


def for_any_device() -> Iterator[Kernel]:
    """Each type in its own precision, within 64 KB of shared memory."""
    yield from lanes("trmm trsm", 4, 4, resident=(16, 16, 16, 12))
    yield from lanes("trmm trsm trtri", 8, 8, resident=(16, 16, 16, 10))
    yield from lanes("trmm trsm trtri", 16, 16, resident=(16, 10, 10, 6))
    yield from lanes("trmm trsm", 24, 32, resident=(14, 10, 8, 4))
    yield from lanes("trmm trsm trtri", 32, 32, resident=(12, 6, 6, 4))
    for engine in ("fma", "mma"):
        yield from tiles("symm", "d", engine, 64, 64, threads=128, resident=3)
        yield from tiles(
            "symm", "z", engine, 32, 32, threads=64, stages=2, resident=5, spills=int(engine == "fma")
        )
        yield from tiles(LEVEL_3, "sd", engine, 64, 64, threads=128, resident=3)
        yield from tiles("gemm", "c", engine, 64, 64, threads=128, resident=2)
        yield from tiles(
            "trmm trsm", "c", engine, 64, 64, threads=128, resident=2, spills=int(engine == "fma")
        )
        yield from tiles(
            LEVEL_3, "z", engine, 32, 32, threads=64, stages=2, resident=5, spills=int(engine == "fma")
        )
    yield from tiles("symm", "sc", "fma", 64, 64, threads=128, resident=2)
    yield from tiles(f"{LEVEL_3} symm", "sdc", "fma", 32, 32, threads=64, resident=8)
    yield from tiles("gemm", "s", "fma", 128, 128, threads=256, waves_m=2, resident=2)
    yield from cells(4, resident=6)
    yield from cells(8, resident=4)


def for_fast_fp64() -> Iterator[Kernel]:
    """For devices whose FP64 matrix units are as fast as their FP32 arithmetic."""
    for letter, engine in (("s", "wide"), ("d", "mma")):
        yield from tiles("symm", letter, engine, 16, 16, threads=64, resident=14)
        yield from tiles(TRIANGULAR, letter, engine, 32, 64, threads=64, resident=6)
        yield from tiles("trmm trsm", letter, engine, 64, 16, threads=128, waves_m=2, stages=5, resident=4)
        yield from tiles(TRIANGULAR, letter, engine, 128, 64, threads=128, waves_m=2, resident=2)
    for letter, engine in zip("sdcz", ("wide", "mma", "wide", "mma")):
        for operation in ("gemm", "trmm"):
            yield from sliced(operation, letter, engine, 256, 1 if letter == "z" else 2, resident=2)
    yield from sliced("gemm", "s", "wide", 64, 2, resident=10)
    yield from sliced("gemm", "z", "mma", 64, 1, resident=8)
    yield from tiles("gemm", "s", "wide", 64, 16, threads=128, waves_m=2, stages=5, resident=4)
    yield from tiles("gemm", "d", "mma", 16, 32, threads=128, stages=4, resident=6)
    yield from tiles("gemm", "c", "wide", 16, 32, threads=128, stages=4, resident=4)
    yield from tiles("trmm trsm", "s", "wide", 32, 32, threads=64, resident=8)
    yield from tiles("gemm symm", "s", "wide", 32, 32, threads=64, stages=2, resident=12)
    yield from tiles(TRIANGULAR, "s", "wide", 64, 64, threads=128, stages=4, resident=3)
    yield from tiles("trsm_inv", "d", "mma", 64, 64, threads=128, resident=3)
    yield from tiles("gemm symm", "s", "wide", 64, 64, threads=128, stages=4, resident=4)
    yield from tiles("gemm symm", "d", "mma", 32, 32, threads=64, stages=2, resident=10)
    yield from tiles("trsm", "d", "mma", 32, 32, threads=64, resident=8)
    yield from tiles("trsm", "d", "mma", 64, 128, threads=128, resident=2)
    yield from tiles(f"{LEVEL_3} symm", "c", "wide", 32, 32, threads=64, resident=6)
    yield from tiles("gemm symm", "z", "mma", 64, 64, threads=128, resident=2)
    yield from tiles("gemm", "d", "mma", 128, 64, threads=128, waves_m=2, resident=2)
    yield from tiles("trmm trsm", "d", "mma", 128, 128, threads=256, waves_m=2, stages=4)
    for letter, engine, stages in (("c", "wide", 3), ("z", "mma", 2)):
        yield from tiles("symm", letter, engine, 16, 16, threads=64, resident=8)
        yield from tiles(TRIANGULAR, letter, engine, 32, 64, threads=64, stages=stages, resident=4)
        yield from tiles(TRIANGULAR, letter, engine, 64, 64, threads=128, resident=2)
        yield from tiles(
            "trsm_inv", letter, engine, 128, 32, threads=128, waves_m=2, stages=stages, resident=2
        )
        yield from tiles("trmm trsm", letter, engine, 64, 16, threads=128, waves_m=2, resident=3)


def for_amd() -> Iterator[Kernel]:
    """Eight waves have to share 64 KB."""
    yield from direct("trmm trsm trtri", "dcz", 8, 8)
    yield from direct("trmm trsm trtri", "dc", 16, 16)
    yield from direct("trmm trsm trtri", "z", 16, 32)
    yield from direct("trmm trsm", "dc", 24, 32)
    yield from direct("trmm trsm trtri", "s", 32, 32)
    for engine in ("fma", "mma"):
        yield from prefetching(f"{LEVEL_3} symm", "sdc", engine, 64, 64, 256)
        yield from prefetching(f"{LEVEL_3} symm", "z", engine, 32, 32, 256)
    yield from prefetching("gemm", "sd", "mma", 128, 64, 256)
    yield from prefetching(LEVEL_3, "sdc", "fma", 32, 32, 128)


def narrow(
    types: str, engine: str, order: int, threads: int, resident: int, rows: tuple[str, ...]
) -> Iterator[Kernel]:
    """The elements are packed into words on their way through registers, so one stage is all."""
    shape = {"tile_m": order, "tile_n": order, "threads": threads, "waves_m": 1 + threads // 256, "stages": 1}
    shape.update(of_engine(engine), resident=resident)
    return family("blas3/gemm_trsm_tiled", "gemm", types, f"{engine}_{order}x{order}", rows, **shape)


def for_narrow_types() -> Iterator[Kernel]:
    yield from narrow("hbi", "mma", 32, 128, 4, ("fixed m<=32 n<=32 {} split", "variable m<=32 n<=32 {}"))
    yield from narrow("hb", "mma", 128, 256, 1, ("fixed m>=128 n>=128 outputs>=2097152 {}",))
    for engine in ("mma", "fma"):
        yield from narrow("hbi", engine, 64, 256, 2, ("fixed {} split", "variable {}"))


def warp_specialized(
    operations: str, types: str, m: int, n: int, consumers: int, **parameters: int
) -> Iterator[Kernel]:
    shape = {"tile_m": m, "tile_n": n, "threads": consumers + 128, "producers": 128, "waves_m": 2}
    parameters = {**shape, "chains": 1, "use_matrix_unit": 1, "registers": 0, **parameters}
    for letter in types:
        variant = f"{'wgmma' if letter in 'hb' else 'ring'}_{m}x{n}"
        yield from family(
            "blas3/gemm_warp_specialized", operations, letter, variant, wide=int(letter in "sc"), **parameters
        )


def direct_tiles(operation: str, types: str, m: int, n: int, k_steps: int, resident: int) -> Iterator[Kernel]:
    for letter in types:
        shape = {
            "tile_m": m,
            "tile_n": n,
            "threads": 128,
            "k_steps": k_steps,
            "resident": resident,
            "has_twin": 1,
        }
        unit = {"use_matrix_unit": 1, "wide": int(letter in "sc"), "for_nvidia": 1}
        yield from family("blas3/gemm_direct", operation, letter, f"direct_{m}x{n}", **shape, **unit)


def for_small_products() -> Iterator[Kernel]:
    yield from direct_tiles("gemm", "cz", 16, 8, 2, resident=4)
    yield from direct_tiles("gemm", "sd", 16, 16, 2, resident=5)
    yield from direct_tiles("gemm", "c", 16, 16, 1, resident=4)
    yield from direct_tiles("gemm", "sd", 32, 8, 1, resident=6)
    yield from direct_tiles("gemm", "hb", 16, 16, 1, resident=10)
    yield from direct_tiles("gemm", "hb", 32, 32, 1, resident=4)
    yield from direct_tiles("syr2k", "sd", 16, 16, 2, resident=4)
    yield from direct_tiles("syr2k", "cz", 16, 8, 2, resident=4)


def for_hopper() -> Iterator[Kernel]:
    yield from warp_specialized("gemm", "hb", 256, 128, 256, stages=4, registers=192)
    yield from warp_specialized("gemm", "hb", 128, 64, 128, stages=4, resident=2)
    yield from warp_specialized("gemm", "hb", 64, 64, 128, stages=6, resident=2)
    yield from warp_specialized("gemm", "s", 128, 128, 256, stages=5, registers=216)
    yield from warp_specialized("gemm symm", "d", 128, 128, 256, stages=5, registers=216)
    yield from warp_specialized("gemm", "s", 128, 64, 256, stages=6, waves_m=4)
    yield from warp_specialized("gemm symm", "d", 128, 64, 256, stages=6, waves_m=4)
    yield from warp_specialized("gemm symm trmm", "z", 64, 64, 256, stages=8, waves_m=4)
    yield from warp_specialized("gemm symm", "z", 64, 32, 256, stages=12, waves_m=4)
    yield from warp_specialized("gemm symm", "d", 64, 32, 128, stages=6, resident=2)
    yield from warp_specialized("trmm", "dz", 32, 32, 128, stages=8, resident=2)
    yield from warp_specialized("gemm", "sdz", 32, 32, 128, stages=8, resident=2)


KERNELS = (
    *for_any_device(),
    *for_fast_fp64(),
    *for_amd(),
    *for_narrow_types(),
    *for_small_products(),
    *past_a_warp("blas3/trsm_small", "trsm", 40, {"s": 8, "d": 6}, staged=1),
    *for_hopper(),
)
