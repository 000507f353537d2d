"""The words in which a routine is described. call/description.h has the same ones for C."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

TYPE_LETTERS = "sdczhbi"  # the last three are half, bfloat16 and int8
ELEMENT_TYPES = {"s": "float", "d": "double", "c": "shoal_float_complex", "z": "shoal_double_complex"}
ELEMENT_TYPES |= {"h": "shoal_half", "b": "shoal_bfloat16"}
REAL_TYPES = {"s": "s", "d": "d", "c": "s", "z": "d"}


class Layout(Enum):
    """How a batch is found. The value ends the function's name."""

    PLAIN = ""
    BATCHED = "_batched"
    STRIDED = "_strided_batched"
    VBATCHED = "_vbatched"


FIXED_SIZE = (Layout.PLAIN, Layout.BATCHED, Layout.STRIDED)


class Kind(Enum):
    """What an argument is."""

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
    DATATYPE = auto()  # this and the next are those of the _ex forms, and no part of the call record
    HINT = auto()


OPTIONS = (Kind.SIDE, Kind.FILL, Kind.OPERATION, Kind.DIAGONAL)
EXTENTS = (Kind.SIZE, Kind.LEADING, Kind.INCREMENT)  # device arrays in a variable-size call

Rules = Enum("Rules", "LEVEL_1 LEVEL_2 LEVEL_3 LAPACK")
Role = Enum("Role", "FACTOR RESULT FACTOR_AND_RESULT SCALED_BY_BETA UPDATED ADDEND TRANSFORMED")
Structure = Enum(
    "Structure", "GENERAL VECTOR TRIANGLE SYMMETRIC HERMITIAN INVERTED_BLOCKS PER_PROBLEM PARAMETERS PIVOTS"
)
Storage = Enum("Storage", "DENSE BAND PACKED")
Part = Enum("Part", "ALL_BLOCKS DIAGONAL_BLOCKS OFF_DIAGONAL_BLOCKS")
Element = Enum("Element", "SAME_TYPE REAL_TYPE INDEX_TYPE WIDE_TYPE")
Quirk = Enum(
    "Quirk",
    "CHECKED_IN_A_QUERY OUTPUT_SCANNED_FIRST IN_PLACE_BY_DEFAULT EMPTY_UNLESS_FORWARD RESULT_ALWAYS_NEEDED "
    "SHARED_SCALARS BATCH_NEEDS_DEVICE_MODE ANY_INCREMENT OUTPUT_MAY_BE_AN_INPUT NO_CONJUGATE_TRANSPOSE "
    "NO_PLAIN_TRANSPOSE RANGE_OF_ROWS TYPES_ARE_ARGUMENTS ENDS_WITH_HINTS",
)


@dataclass(frozen=True)
class Argument:
    kind: Kind
    name: str
    field: str  # of struct call, or of its struct operand
    flag: str = ""  # of shoal-bench
    key: str = ""  # in the profile log
    column: str = ""  # in shoal-bench's CSV
    operand: str = ""  # the matrix or vector that it belongs to
    element: Element = Element.SAME_TYPE  # of a scalar or of data


@dataclass(frozen=True)
class Either:
    """A dimension that is `usual` on the left side or untransposed, and else `other`."""

    option: Argument
    usual: Argument
    other: Argument


@dataclass(frozen=True)
class Operand:
    """As it is stored, but a band or a packed triangle as the matrix. A vector is one row, and a dimension
    of None is 1."""

    name: str
    role: Role
    structure: Structure
    rows: Argument | Either | None
    columns: Argument | Either | None
    arguments: tuple[Argument, ...]
    element: Element = Element.SAME_TYPE
    part: Part = Part.ALL_BLOCKS
    storage: Storage = Storage.DENSE
    length: int = 1  # of parameters

    @property
    def written(self) -> bool:
        return self.role not in (Role.FACTOR, Role.ADDEND)

    def is_strided_in(self, layout: Layout) -> bool:
        """rocSOLVER's pivots are one array with a stride, even beside arrays of pointers."""
        return layout is Layout.STRIDED or (layout is Layout.BATCHED and self.element is Element.INDEX_TYPE)


@dataclass(frozen=True)
class Routine:
    name: str
    signature: tuple[Argument | Operand, ...]  # of the strided form, without the handle and batch_count
    comment: str
    rules: Rules
    empty_if_zero: tuple[Argument, ...]
    no_product_if_zero: Argument | None = None
    types: str = "sdcz"
    typed_names: Mapping[str, str] = field(default_factory=dict)  # where not the type's letter and the name
    layouts: tuple[Layout, ...] = tuple(Layout)
    reuses: str = ""  # the input that the output may coincide with
    quirks: tuple[Quirk, ...] = ()
    column_order: str = ""  # where rocblas-bench departs from the order of the arguments
    like: str = ""  # the name of its plan and its reference, where others share them
    bench_name: str = ""  # where that is another routine's, and the flags of types tell them apart
    # By "a" to "d" and "compute": the types that a bench line has in place of -r.
    type_flags: Mapping[str, Element] = field(default_factory=dict)

    @property
    def is_ex(self) -> bool:
        """Each combination of an _ex function's types is a routine, and they all have the function's name."""
        return Quirk.TYPES_ARE_ARGUMENTS in self.quirks

    @property
    def operands(self) -> list[Operand]:
        return [each for each in self.signature if isinstance(each, Operand)]

    def index_of(self, operand: str) -> int:
        return [each.name for each in self.operands].index(operand) if operand else -1

    def operand_of(self, argument: Argument) -> Operand:
        return self.operands[self.index_of(argument.operand)]

    def name_in(self, letter: str) -> str:
        return self.typed_names.get(letter, letter + self.name)

    def untyped_name(self, layout: Layout) -> str:
        return f"{self.bench_name or self.name}{layout.value}{'_ex' if self.is_ex else ''}"

    def typed_name(self, letter: str, layout: Layout) -> str:
        return self.untyped_name(layout) if self.is_ex else self.name_in(letter) + layout.value

    def arguments_of(self, layout: Layout) -> list[Argument]:
        """The parameters that the call record keeps."""
        return [each for each in self.parameters_of(layout) if each.kind not in (Kind.DATATYPE, Kind.HINT)]

    def parameters_of(self, layout: Layout) -> list[Argument]:
        every = [
            a for each in self.signature for a in (each.arguments if isinstance(each, Operand) else [each])
        ]
        kept = [a for a in every if a.kind is not Kind.STRIDE or self.operand_of(a).is_strided_in(layout)]
        if layout is not Layout.PLAIN:
            last = self.operands[-1]
            followers = [each for each in kept if each.kind is Kind.HINT or each.field == "compute"]
            if self.rules is Rules.LEVEL_1 and last.structure is Structure.PER_PROBLEM:
                followers += last.arguments
            kept.insert(len(kept) - len(followers), BATCH_COUNT)
        return kept


@dataclass(frozen=True)
class Function:
    """One public entry point."""

    routine: Routine
    type: str
    layout: Layout
    is_64: bool

    @property
    def name(self) -> str:
        """Without the library's prefix: dtrsm_batched_64."""
        return f"{self.routine.typed_name(self.type, self.layout)}{'_64' if self.is_64 else ''}"

    @property
    def arguments(self) -> list[Argument]:
        return self.routine.arguments_of(self.layout)

    @property
    def parameters(self) -> list[Argument]:
        """Those after the handle."""
        return self.routine.parameters_of(self.layout)

    @property
    def integer(self) -> str:
        return "int64_t" if self.is_64 else "shoal_int"

    def is_written(self, argument: Argument) -> bool:
        return argument.kind is Kind.DATA and self.routine.operand_of(argument).written

    def element_type(self, element: Element) -> str:
        if self.routine.is_ex:
            return "void"
        if element is Element.INDEX_TYPE:
            return self.integer
        if element is Element.WIDE_TYPE:
            return "float"
        return ELEMENT_TYPES[REAL_TYPES[self.type] if element is Element.REAL_TYPE else self.type]

    def declare(self, argument: Argument) -> str:
        """The argument as a C parameter."""
        name = argument.name
        if argument.kind in (*OPTIONS, Kind.DATATYPE):
            return f"shoal_{argument.kind.name.lower()} {name}"
        if argument.kind is Kind.HINT:
            return f"{argument.field} {name}"
        if argument.kind in (Kind.SCALAR, Kind.DATA):
            pointer = (
                f"{'' if self.is_written(argument) else 'const '}{self.element_type(argument.element)} *"
            )
            in_array = (
                argument.kind is Kind.DATA
                and self.layout is not Layout.PLAIN
                and not self.routine.operand_of(argument).is_strided_in(self.layout)
                and self.routine.operand_of(argument).structure is not Structure.PER_PROBLEM
            )
            return f"{pointer}const {name}[]" if in_array and not self.routine.is_ex else pointer + name
        if argument.kind is Kind.STRIDE:
            return f"shoal_stride {name}"
        if argument.kind in EXTENTS and self.layout is Layout.VBATCHED:
            return f"const shoal_int {name}[]"
        return f"{self.integer} {name}"


def functions_of(routine: Routine) -> Iterator[Function]:
    """An _ex function comes once for each type."""
    for layout in routine.layouts:
        for is_64 in (False,) if layout is Layout.VBATCHED else (False, True):
            for letter in routine.types:
                yield Function(routine, letter, layout, is_64)


def option(kind: Kind, name: str) -> Argument:
    return Argument(kind, name, name, f"--{name}", name, name)


def transpose(letter: str) -> Argument:
    name = f"trans{letter}"
    return Argument(Kind.OPERATION, name, f"trans_{letter.lower()}", f"--transpose{letter}", name, name)


def size(name: str) -> Argument:
    return Argument(Kind.SIZE, name, name, f"-{name}", name.upper(), name.upper())


def scalar(name: str) -> Argument:
    return Argument(Kind.SCALAR, name, name, f"--{name}", "", name)


def keyed(argument: Argument, key: str) -> Argument:
    """The profile has rocBLAS's keys, which vary between routines, so that its users' scripts read ours."""
    return replace(argument, key=key)


def data(operand: str, element: Element = Element.SAME_TYPE) -> Argument:
    return Argument(Kind.DATA, operand, "data", operand=operand, element=element)


def stride(operand: str, letter: str, key: str = "") -> Argument:
    column = f"stride_{letter}"
    return Argument(Kind.STRIDE, f"stride_{operand}", "stride", f"--{column}", key or column, column, operand)


def matrix(
    name: str,
    rows: Argument | Either,
    columns: Argument | Either,
    role: Role = Role.FACTOR,
    letter: str = "",
    stride_key: str = "",
) -> Operand:
    """`letter` picks the flags of an operand that rocblas-bench has none for."""
    letter = letter or name.lower()
    ld = f"ld{name.lower() if len(name) == 1 else name}"
    leading = Argument(Kind.LEADING, ld, "ld", f"--ld{letter}", ld, f"ld{letter}", name)
    return Operand(
        name, role, Structure.GENERAL, rows, columns, (data(name), leading, stride(name, letter, stride_key))
    )


def operated(name: str, trans: Argument, rows: Argument, columns: Argument) -> Operand:
    """A factor whose op() has these dimensions."""
    return matrix(name, Either(trans, rows, columns), Either(trans, columns, rows))


def triangle(
    name: str, order: Argument | Either, role: Role = Role.FACTOR, letter: str = "", stride_key: str = ""
) -> Operand:
    return replace(matrix(name, order, order, role, letter, stride_key), structure=Structure.TRIANGLE)


def vector(name: str, length: Argument | Either, role: Role = Role.FACTOR) -> Operand:
    inc = f"inc{name}"
    increment = Argument(Kind.INCREMENT, inc, "ld", f"--{inc}", inc, inc, name)
    return Operand(name, role, Structure.VECTOR, None, length, (data(name), increment, stride(name, name)))


def symmetric(name: str, order: Argument | Either, is_hermitian: bool, role: Role = Role.FACTOR) -> Operand:
    return replace(
        triangle(name, order, role), structure=Structure.HERMITIAN if is_hermitian else Structure.SYMMETRIC
    )


def band(dense: Operand) -> Operand:
    """With kl and ku diagonals beside the main one or, if it is a triangle, with k."""
    return replace(dense, storage=Storage.BAND)


def packed(dense: Operand) -> Operand:
    return replace(dense, name="AP", storage=Storage.PACKED, arguments=(data("AP"), stride("AP", "a")))


def parameters(
    name: str,
    letter: str,
    role: Role = Role.TRANSFORMED,
    length: int = 1,
    element: Element = Element.SAME_TYPE,
) -> Operand:
    """`letter` picks the flag of the stride."""
    arguments = (data(name, element), stride(name, letter))
    return Operand(name, role, Structure.PARAMETERS, None, None, arguments, element, length=length)


def real(scalar: Argument) -> Argument:
    return replace(scalar, element=Element.REAL_TYPE)


def per_problem(name: str, element: Element = Element.SAME_TYPE) -> Operand:
    """One value for each problem, in a dense array. That of an empty problem is 0."""
    return Operand(name, Role.RESULT, Structure.PER_PROBLEM, None, None, (data(name, element),), element)


SIDE, UPLO, DIAG = option(Kind.SIDE, "side"), option(Kind.FILL, "uplo"), option(Kind.DIAGONAL, "diag")
TRANS_A, TRANS_B = transpose("A"), transpose("B")
M, N, K = size("m"), size("n"), size("k")
KL, KU = option(Kind.SIZE, "kl"), option(Kind.SIZE, "ku")
ALPHA, BETA = scalar("alpha"), scalar("beta")
BATCH_COUNT = option(Kind.BATCH_COUNT, "batch_count")
