"""The one description of every routine's arguments.

The public header, the entry points, the tables that drive the checks, logs and clients, and the
compatibility headers are all generated from it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

ELEMENT_TYPES = {"s": "float", "d": "double", "c": "shoal_float_complex", "z": "shoal_double_complex"}


class Layout(Enum):
    """How a batch is found. The value ends the function's name."""

    PLAIN = ""
    BATCHED = "_batched"
    STRIDED = "_strided_batched"
    VBATCHED = "_vbatched"


class Kind(Enum):
    """What an argument is: `enum argument_kind` of api/description.h."""

    SIDE = auto()
    FILL = auto()
    OPERATION = auto()
    DIAGONAL = auto()
    SIZE = auto()
    BLOCK = auto()
    SCALAR = auto()
    DATA = auto()
    LEADING = auto()
    INCREMENT = auto()
    STRIDE = auto()
    BATCH_COUNT = auto()


OPTIONS = (Kind.SIDE, Kind.FILL, Kind.OPERATION, Kind.DIAGONAL)
EXTENTS = (Kind.SIZE, Kind.LEADING, Kind.INCREMENT)  # device arrays in a variable-size call


@dataclass(frozen=True)
class Argument:
    kind: Kind
    name: str
    field: str  # of struct call, or of its struct operand
    flag: str = ""  # of shoal-bench
    key: str = ""  # in the profile log
    column: str = ""  # in shoal-bench's CSV
    operand: str = ""  # the matrix or vector that it belongs to
    written: bool = False


@dataclass(frozen=True)
class Routine:
    name: str
    arguments: tuple[Argument, ...]  # of the strided form, after the handle and before batch_count
    comment: str
    types: str = "sdcz"
    layouts: tuple[Layout, ...] = tuple(Layout)
    reuses: str = ""  # the input that the output may coincide with
    column_order: str = ""  # where rocblas-bench departs from the order of the arguments

    @property
    def operands(self) -> list[str]:
        return [argument.name for argument in self.arguments if argument.kind is Kind.DATA]

    def arguments_of(self, layout: Layout) -> list[Argument]:
        kept = [a for a in self.arguments if a.kind is not Kind.STRIDE or layout is Layout.STRIDED]
        return kept if layout is Layout.PLAIN else [*kept, BATCH_COUNT]


@dataclass(frozen=True)
class Function:
    """One public entry point."""

    routine: Routine
    type: str
    layout: Layout
    wide: bool  # the _64 form

    @property
    def name(self) -> str:
        """Without the library's prefix: dtrsm_batched_64."""
        return f"{self.type}{self.routine.name}{self.layout.value}{'_64' if self.wide else ''}"

    @property
    def arguments(self) -> list[Argument]:
        """Those after the handle."""
        return self.routine.arguments_of(self.layout)

    def declare(self, argument: Argument) -> str:
        """The argument as a C parameter."""
        element, name = ELEMENT_TYPES[self.type], argument.name
        if argument.kind in OPTIONS:
            return f"shoal_{argument.kind.name.lower()} {name}"
        if argument.kind is Kind.SCALAR:
            return f"const {element} *{name}"
        if argument.kind is Kind.DATA:
            pointer = f"{element} *" if argument.written else f"const {element} *"
            indirect = self.layout in (Layout.BATCHED, Layout.VBATCHED)
            return f"{pointer}const {name}[]" if indirect else pointer + name
        if argument.kind is Kind.STRIDE:
            return f"shoal_stride {name}"
        if argument.kind in EXTENTS and self.layout is Layout.VBATCHED:
            return f"const shoal_int {name}[]"
        return f"{'int64_t' if self.wide else 'shoal_int'} {name}"


def option(kind: Kind, name: str) -> Argument:
    return Argument(kind, name, name, f"--{name}", name, name)


def transpose(letter: str, name: str = "", key: str = "") -> Argument:
    usual = f"trans{letter}"
    field, flag = f"trans_{letter.lower()}", f"--transpose{letter}"
    return Argument(Kind.OPERATION, name or usual, field, flag, key or usual, usual)


def size(name: str, key: str = "") -> Argument:
    return Argument(Kind.SIZE, name, name, f"-{name}", key or name.upper(), name.upper())


def scalar(name: str, profiled: bool = False) -> Argument:
    return Argument(Kind.SCALAR, name, name, f"--{name}", name if profiled else "", name)


def data(operand: str, written: bool) -> Argument:
    return Argument(Kind.DATA, operand, "data", operand=operand, written=written)


def stride(operand: str, letter: str, key: str = "") -> Argument:
    column = f"stride_{letter}"
    return Argument(Kind.STRIDE, f"stride_{operand}", "stride", f"--{column}", key or column, column, operand)


def matrix(name: str, written: bool = False, letter: str = "", stride_key: str = "") -> tuple[Argument, ...]:
    """`letter` picks the flags of an operand that rocblas-bench has none for."""
    letter = letter or name.lower()
    ld = f"ld{name.lower() if len(name) == 1 else name}"
    leading = Argument(Kind.LEADING, ld, "ld", f"--ld{letter}", ld, f"ld{letter}", name)
    return data(name, written), leading, stride(name, letter, stride_key)


def vector(name: str, written: bool = False) -> tuple[Argument, ...]:
    inc = f"inc{name}"
    return (
        data(name, written),
        Argument(Kind.INCREMENT, inc, "ld", f"--{inc}", inc, inc, name),
        stride(name, name),
    )


def inverted_blocks(written: bool = False) -> tuple[Argument, ...]:
    return data("invA", written), stride("invA", "d", "stride_invA")


SIDE, UPLO, DIAG = option(Kind.SIDE, "side"), option(Kind.FILL, "uplo"), option(Kind.DIAGONAL, "diag")
BLOCK = Argument(Kind.BLOCK, "block", "block", "--block", "block", "block", "invA")
BATCH_COUNT = option(Kind.BATCH_COUNT, "batch_count")
ALPHA, BETA = scalar("alpha"), scalar("beta")
FIXED_SIZE = (Layout.PLAIN, Layout.BATCHED, Layout.STRIDED)

# The profile keys are rocBLAS's, which vary from routine to routine, so that its users' scripts read ours.
TRSM_HEAD = (SIDE, UPLO, transpose("A"), DIAG, size("m", "m"), size("n", "n"), ALPHA)
TRMM_HEAD = (SIDE, UPLO, transpose("A", key="transa"), DIAG, size("m", "m"), size("n", "n"), ALPHA)
TRSM_A, TRSM_B = matrix("A", stride_key="stride_A"), matrix("B", stride_key="stride_B")
TRSM_X = matrix("X", written=True, letter="c", stride_key="stride_X")
TRSV_ARGUMENTS = (UPLO, transpose("A"), DIAG, size("n"), *matrix("A"), *vector("x", written=True))


def rank_one_update(name: str, types: str, comment: str) -> Routine:
    arguments = (size("m"), size("n"), ALPHA, *vector("x"), *vector("y"), *matrix("A", written=True))
    order = "M N alpha lda stride_a incx stride_x incy stride_y batch_count"
    return Routine(name, arguments, comment, types, column_order=order)


ROUTINES = (
    Routine(
        "gemv",
        (
            *(transpose("A", name="trans"), size("m"), size("n"), ALPHA),
            *(*matrix("A"), *vector("x"), BETA, *vector("y", written=True)),
        ),
        """y = alpha op(A) x + beta y

        A is m x n as stored, and lda >= max(1, m). With alpha = 0, A and x are not read; with beta = 0,
        y is not. If m or n is 0, y is left as it is and not scaled, as in the reference BLAS.""",
    ),
    rank_one_update(
        "ger",
        "sd",
        """A = A + alpha x y^T

        A is m x n, and lda >= max(1, m). With alpha = 0, nothing is read or written.""",
    ),
    rank_one_update("geru", "cz", "A = A + alpha x y^T\n\nger for complex types."),
    rank_one_update("gerc", "cz", "A = A + alpha x y^H\n\ngeru with y conjugated."),
    Routine(
        "gemm",
        (
            *(transpose("A"), transpose("B"), size("m"), size("n"), size("k")),
            *(scalar("alpha", profiled=True), *matrix("A"), *matrix("B")),
            *(scalar("beta", profiled=True), *matrix("C", written=True)),
        ),
        """C = alpha op(A) op(B) + beta C

        op(A) is m x k, op(B) is k x n and C is m x n. With alpha = 0 or k = 0, A and B are not read and C
        becomes beta C. With beta = 0, C is not read.""",
        column_order="transA transB M N K alpha lda stride_a beta ldb stride_b ldc stride_c batch_count",
    ),
    Routine(
        "trsm",
        (*TRSM_HEAD, *TRSM_A, *matrix("B", written=True, stride_key="stride_B")),
        """solves op(A) X = alpha B (left side) or X op(A) = alpha B (right side), and stores X over B

        B is m x n. A is a triangle of order m on the left and n on the right. With alpha = 0, B becomes zero
        and neither matrix is read. A singular A is not reported: it gives Inf or NaN.""",
    ),
    Routine(
        "trsm_outofplace",
        (*TRSM_HEAD, *TRSM_A, *TRSM_B, *TRSM_X),
        """trsm that stores the solution in X

        X may be B, with the same leading dimension and stride. Otherwise they must not overlap, and B is
        unchanged.""",
        reuses="B",
    ),
    Routine(
        "trmm",
        (*TRMM_HEAD, *matrix("A"), *matrix("B"), *matrix("C", written=True)),
        """C = alpha op(A) B (left side) or C = alpha B op(A) (right side)

        B and C are m x n. A is a triangle of order m on the left and n on the right. C may be B, with the
        same leading dimension and stride; otherwise they must not overlap. With alpha = 0, C becomes zero
        and neither A nor B is read.""",
        reuses="B",
    ),
    Routine(
        "trsv",
        TRSV_ARGUMENTS,
        """solves op(A) y = x, and stores y over x

        A is a triangle of order n, and lda >= max(1, n). A singular A is not reported.""",
    ),
    Routine("trmv", TRSV_ARGUMENTS, "x = op(A) x\n\nA is a triangle of order n, and lda >= max(1, n)."),
    Routine(
        "trtri",
        (
            *(UPLO, DIAG, size("n"), *matrix("A", stride_key="bsa")),
            *matrix("invA", written=True, letter="c", stride_key="bsinvA"),
        ),
        """invA = the inverse of the triangle A, of order n

        invA may be A, with the same leading dimension and stride. The other triangle of invA is left alone.
        A unit diagonal is written as 1 out of place, and left alone in place. A singular A is not
        reported.""",
        layouts=FIXED_SIZE,
        reuses="A",
        column_order="uplo diag N lda stride_a batch_count",
    ),
    Routine(
        "trtri_diag",
        (UPLO, DIAG, size("n"), *matrix("A"), BLOCK, *inverted_blocks(written=True)),
        """inverts the diagonal blocks of the triangle A, of order n, for trsm_inv

        `block` is 32, 64 or 128. Inverse j starts at element j * block * block of invA, with leading
        dimension `block`, so invA holds ceil(n / block) * block * block elements. It need not be cleared.""",
        layouts=FIXED_SIZE,
    ),
    Routine(
        "trsm_inv",
        (*TRSM_HEAD, *TRSM_A, *inverted_blocks(), BLOCK, *TRSM_B, *TRSM_X),
        """trsm_outofplace that multiplies by the inverted diagonal blocks from trtri_diag

        It reads the `uplo` triangle of each block of invA, and not the diagonal blocks of A. The residual
        grows with the condition number of those blocks: use trsm where they are badly conditioned.""",
        layouts=FIXED_SIZE,
        reuses="B",
    ),
)


def functions_of(routine: Routine) -> Iterator[Function]:
    for layout in routine.layouts:
        for wide in (False,) if layout is Layout.VBATCHED else (False, True):
            for letter in routine.types:
                yield Function(routine, letter, layout, wide)


FUNCTIONS = tuple(function for routine in ROUTINES for function in functions_of(routine))
