"""The functions of cuBLAS and cuSOLVER that shoal-run can take, and the calls of ours that replace them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from routines import FUNCTIONS
from routines.model import Argument, Function, Kind, Layout, Routine, Rules

# cuBLAS lacks these. The rotations have nothing to gain.
NOT_IN_CUBLAS = ("gemmt", "trtri", "trsm_", "rot")
WITHOUT_V2 = {"geam", "dgmm", "syrkx", "herkx"}
BATCHED_IN_CUBLAS = {Layout.BATCHED: {"gemm", "gemv", "trsm"}, Layout.STRIDED: {"gemm", "gemv"}}
ENDINGS = {Layout.BATCHED: "Batched", Layout.STRIDED: "StridedBatched"}
DATA_TYPES = {"s": 0, "d": 1, "c": 4, "z": 5}  # cudaDataType

# Each is a symbol with ? for the type, our routine and layout, the arguments after the handle, and the place
# of an `info` that our routine does not write.
FACTORIZATIONS = (
    ("cublas?getrfBatched", "getrf", "n A lda ipiv info batch_count", ""),
    ("cublas?getrsBatched", "getrs", "trans n nrhs A lda ipiv B ldb info batch_count", "ON_HOST"),
    ("cublas?getriBatched", "getri_outofplace", "n A lda ipiv C ldc info batch_count", ""),
    ("cusolverDn?potrf", "potrf", "uplo n A lda work lwork info", ""),
    ("cusolverDn?potrs", "potrs", "uplo n nrhs A lda B ldb info", "ON_DEVICE"),
    ("cusolverDn?potri", "potri", "uplo n A lda work lwork info", ""),
    ("cusolverDn?getrf", "getrf", "m n A lda work ipiv info", ""),
    ("cusolverDn?getrs", "getrs", "trans n nrhs A lda ipiv B ldb info", "ON_DEVICE"),
    ("cusolverDn?potrfBatched", "potrf", "uplo n A lda info batch_count", ""),
    ("cusolverDn?potrsBatched", "potrs", "uplo n nrhs A lda B ldb info batch_count", "ON_DEVICE"),
    (
        "cusolverDnXpotrf",
        "potrf",
        "params uplo n type A lda other_type work bytes host_work host_bytes info",
        "",
    ),
    ("cusolverDnXpotrs", "potrs", "params uplo n nrhs type A lda other_type B ldb info", "ON_DEVICE"),
)
POINTERS = {"A", "B", "C", "ipiv", "info", "work", "host_work", "params"}


@dataclass(frozen=True)
class Replacement:
    """One of our functions, for the calls that meet a condition in C."""

    function: Function
    condition: str = ""


@dataclass(frozen=True)
class VendorFunction:
    symbol: str
    parameters: dict[str, str]  # their C types, after the handle
    replacements: list[Replacement]
    missing: dict[str, str] = field(default_factory=dict)  # values for the arguments that only ours has
    spare_info: str = ""

    @property
    def library(self) -> str:
        return "cublas" if self.symbol.startswith("cublas") else "cusolver"


def deciding_sizes(routine: Routine, side: str = "L") -> list[Argument]:
    """A speed-up is looked up by the largest of these: the order if there is one, and else all sizes."""
    arguments = routine.arguments_of(Layout.PLAIN)
    kinds, sizes = {each.kind for each in arguments}, [each for each in arguments if each.kind is Kind.SIZE]
    if Kind.SIDE in kinds:
        return [sizes[side != "L"]]
    return sizes[:1] if Kind.FILL in kinds or routine.rules is Rules.LAPACK else sizes


def cublas_symbol(function: Function) -> str | None:
    routine, name = function.routine, function.routine.name_in(function.type)
    if routine.rules is Rules.LAPACK or routine.name.startswith(NOT_IN_CUBLAS) or name in ("cspr", "zspr"):
        return None
    if function.layout is Layout.PLAIN:
        ending = "" if routine.name in WITHOUT_V2 else "_v2"
    elif routine.name in BATCHED_IN_CUBLAS.get(function.layout, ()):
        ending = ENDINGS[function.layout]
    else:
        return None
    return f"cublas{name.capitalize()}{ending}{'_64' if function.is_64 else ''}"


def blas_functions() -> Iterator[VendorFunction]:
    for function in (each for each in FUNCTIONS if each.type in "sdcz" and not each.routine.is_ex):
        if symbol := cublas_symbol(function):
            types = {Kind.SCALAR: "void *", Kind.DATA: "void *", Kind.STRIDE: "int64_t"}
            types.update(dict.fromkeys((Kind.SIDE, Kind.FILL, Kind.OPERATION, Kind.DIAGONAL), "int"))
            parameters = {each.name: types.get(each.kind, function.integer) for each in function.arguments}
            yield VendorFunction(symbol, parameters, [Replacement(function)])


def ours(routine: str, letter: str, layout: Layout) -> Function:
    return next(each for each in FUNCTIONS if each.name == f"{letter}{routine}{layout.value}")


def lapack_functions() -> Iterator[VendorFunction]:
    for symbol, routine, names, spare_info in FACTORIZATIONS:
        layout = Layout.BATCHED if symbol.endswith("Batched") else Layout.PLAIN
        parameters = {name: "void *" if name in POINTERS else "int" for name in names.split()}
        if "?" not in symbol:
            # Their sizes are 64-bit and their info is not, so they get our 32-bit functions if the sizes fit.
            sizes = [name for name in parameters if name in ("n", "nrhs", "lda", "ldb")]
            parameters.update({name: "int64_t" for name in parameters if name in sizes or "bytes" in name})
            fits = " && ".join(f"{name} == (shoal_int){name}" for name in sizes)
            replacements = [
                Replacement(
                    ours(routine, letter, layout), f"type == {code} && other_type == {code} && {fits}"
                )
                for letter, code in DATA_TYPES.items()
            ]
            yield VendorFunction(symbol, parameters, replacements, spare_info=spare_info)
            continue
        for letter in DATA_TYPES:
            replacements = [
                Replacement(ours(routine, letter, layout), "ipiv" if "ipiv" in parameters else "")
            ]
            if "ipiv" in parameters:
                without_pivots = routine[:5] + "_npvt" + routine[5:]
                replacements.append(Replacement(ours(without_pivots, letter, layout), "!ipiv"))
            missing = {"m": "n", "stride_ipiv": "n"}
            yield VendorFunction(
                symbol.replace("?", letter.upper()), parameters, replacements, missing, spare_info
            )


VENDOR_FUNCTIONS = (*blas_functions(), *lapack_functions())
