"""Inverses of triangles, and solves that use them. Most of their kernels are among level 3's."""

from __future__ import annotations

from dataclasses import replace

from .level3 import ORDER, TRSM_A, TRSM_B, TRSM_HEAD, TRSM_X, dataflow
from .model import (
    DIAG,
    FIXED_SIZE,
    UPLO,
    Argument,
    Either,
    Kind,
    M,
    N,
    Operand,
    Part,
    Quirk,
    Role,
    Routine,
    Rules,
    Structure,
    data,
    stride,
    triangle,
)
from .variants import Operation, family

BLOCK = Argument(Kind.BLOCK, "block", "block", "--block", "block", "block", "invA")


def inverted_blocks(order: Argument | Either, role: Role) -> Operand:
    arguments = (data("invA"), stride("invA", "d", "stride_invA"))
    return Operand(
        "invA", role, Structure.INVERTED_BLOCKS, BLOCK, order, arguments, part=Part.DIAGONAL_BLOCKS
    )


ROUTINES = (
    Routine(
        "trtri",
        (UPLO, DIAG, N, triangle("A", N, stride_key="bsa"), triangle("invA", N, Role.RESULT, "c", "bsinvA")),
        """invA = the inverse of the triangle A, of order n

        invA may be A, with the same leading dimension and stride. The other triangle of invA is left alone.
        A unit diagonal is written as 1 out of place, and left alone in place. A singular A is not
        reported.""",
        Rules.LEVEL_3,
        empty_if_zero=(N,),
        reuses="A",
        column_order="uplo diag N lda stride_a batch_count",
    ),
    Routine(
        "trtri_diag",
        (
            UPLO,
            DIAG,
            N,
            replace(triangle("A", N), part=Part.DIAGONAL_BLOCKS),
            BLOCK,
            inverted_blocks(N, Role.RESULT),
        ),
        """inverts the diagonal blocks of the triangle A, of order n, for trsm_inv

        `block` is 32, 64 or 128. Inverse j starts at element j * block * block of invA, with leading
        dimension `block`, so invA holds ceil(n / block) * block * block elements. It need not be cleared.""",
        Rules.LEVEL_3,
        empty_if_zero=(N,),
        layouts=FIXED_SIZE,
    ),
    Routine(
        "trsm_inv",
        (
            *(*TRSM_HEAD, replace(TRSM_A, part=Part.OFF_DIAGONAL_BLOCKS)),
            *(inverted_blocks(ORDER, Role.FACTOR), BLOCK, TRSM_B, TRSM_X),
        ),
        """trsm_outofplace that multiplies by the inverted diagonal blocks from trtri_diag

        It reads the `uplo` triangle of each block of invA, and not the diagonal blocks of A. The residual
        grows with the condition number of those blocks: use trsm where they are badly conditioned.""",
        Rules.LEVEL_3,
        empty_if_zero=(M, N),
        layouts=FIXED_SIZE,
        reuses="B",
        quirks=(Quirk.CHECKED_IN_A_QUERY,),
    ),
)

OPERATIONS = (
    Operation(
        "trtri",
        "mmm",
        ("trtri",),
        "-m-",
        is_triangular=True,
        is_sequential=True,
        fixed_options="chained",
        variable_options="chained",
    ),
    # Its k is the order of the blocks, which fixes the tile and leaves nothing to tune.
    Operation(
        "trsm_inv",
        "mnk",
        ("trsm_inv",),
        "mn-",
        is_triangular=True,
        has_variable_sizes=False,
        is_tunable=False,
    ),
)

KERNELS = (
    *family("blas3/trtri_small", "trtri", "sdcz", "bands_64", tile_m=64, tile_n=64, threads=64, resident=5),
    *dataflow("trtri", has_fixed_rows=False),
)
