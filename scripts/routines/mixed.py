"""The routines that mix types: the _ex forms, which take their types as arguments, and gemv in 16 bits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from . import level1, level2, level3
from .model import FIXED_SIZE, Argument, Element, Kind, Layout, M, N, Operand, Quirk, Role, Routine, matrix

ELEMENTS = {"S": Element.SAME_TYPE, "R": Element.REAL_TYPE, "W": Element.WIDE_TYPE}
BY_NAME = {each.name: each for each in (*level1.ROUTINES, *level2.ROUTINES, *level3.ROUTINES)}


def retyped(each: Argument | Operand, element: Element, *datatype: Argument) -> list[Argument | Operand]:
    """A datatype follows the pointer."""
    if isinstance(each, Argument):
        return [replace(each, element=element), *datatype]
    pointer, *rest = each.arguments
    return [replace(each, element=element, arguments=(replace(pointer, element=element), *datatype, *rest))]


def ex_forms(
    plain: Routine, datatypes: dict[str, str], combinations: dict[str, tuple[str, str]], comment: str
) -> Iterator[Routine]:
    """`datatypes` names the parameter that follows each scalar or operand, and under "" the last one.

    Each combination has the end of its routine's name, a letter of ELEMENTS for each datatype, and its types.
    A scalar with no datatype after it has the next one, and in gemm the last.
    """
    for ending, (letters, types) in combinations.items():
        flags = [*"abcd"[: len(datatypes) - 1], "compute"]
        typed = {
            owner: Argument(Kind.DATATYPE, name, flag, element=ELEMENTS[letter])
            for (owner, name), flag, letter in zip(datatypes.items(), flags, letters)
        }
        signature: list[Argument | Operand] = []
        for each in plain.signature:
            if each.name in typed:
                signature += retyped(each, typed[each.name].element, typed[each.name])
            elif isinstance(each, Argument) and each.kind is Kind.SCALAR:
                signature += retyped(each, typed.get("s", typed[""]).element)
            else:
                signature.append(each)
        has_hints = Quirk.ENDS_WITH_HINTS in plain.quirks
        yield replace(
            plain,
            name=f"{plain.name}_ex{ending}",
            bench_name=plain.name,
            like=plain.like or plain.name,
            signature=(*signature, typed[""], *HINTS * has_hints),
            comment=comment,
            types=types,
            typed_names={},
            type_flags={each.field: each.element for each in typed.values()},
            layouts=tuple(Layout) if plain.name == "gemm" else FIXED_SIZE,
            quirks=(*plain.quirks, Quirk.TYPES_ARE_ARGUMENTS),
        )


def mixed_gemv(name: str, y: Element, typed_names: dict[str, str], comment: str) -> Routine:
    gemv, wide = BY_NAME["gemv"], Element.WIDE_TYPE
    elements = {"alpha": wide, "beta": wide, "y": y}
    parts = (
        retyped(each, elements[each.name]) if each.name in elements else [each] for each in gemv.signature
    )
    return replace(
        gemv,
        name=name,
        bench_name="gemv",
        like="gemv",
        signature=tuple(each for part in parts for each in part),
        comment=comment,
        types="hb",
        typed_names=typed_names,
        type_flags={"a": Element.SAME_TYPE, "c": y, "compute": wide},
    )


HINTS = tuple(
    Argument(Kind.HINT, name, c_type)
    for c_type, name in (("shoal_gemm_algo", "algo"), ("int32_t", "solution_index"), ("uint32_t", "flags"))
)
GEMM_INTO_D = replace(
    BY_NAME["gemm"],
    signature=(
        *BY_NAME["gemm"].signature[:-1],
        matrix("C", M, N, Role.ADDEND),
        matrix("D", M, N, Role.RESULT),
    ),
    reuses="C",
    quirks=(Quirk.ENDS_WITH_HINTS, Quirk.IN_PLACE_BY_DEFAULT),
    column_order="transA transB M N K alpha lda stride_a beta ldb stride_b ldc stride_c ldd stride_d "
    "batch_count",
)
EXECUTION = {"": "execution_type"}
DOT_DATATYPES = {"x": "x_type", "y": "y_type", "result": "result_type", **EXECUTION}
DOT_COMBINATIONS = {"": ("SSSS", "sdczh"), "_wide_sums": ("SSSW", "hb"), "_wide_output": ("SSWW", "s")}

ROUTINES = (
    *ex_forms(
        BY_NAME["scal"],
        {"alpha": "alpha_type", "x": "x_type", **EXECUTION},
        {
            "": ("SSS", "sdczh"),
            "_wide_sums": ("SSW", "hb"),
            "_wide_scalars": ("WSW", "hb"),
            "_by_real": ("RSS", "cz"),
        },
        "scal with its types as arguments",
    ),
    *ex_forms(
        BY_NAME["axpy"],
        {"alpha": "alpha_type", "x": "x_type", "y": "y_type", **EXECUTION},
        {"": ("SSSS", "sdczh"), "_wide_sums": ("SSSW", "hb"), "_wide_scalars": ("WSSW", "hb")},
        "axpy with its types as arguments",
    ),
    *ex_forms(BY_NAME["dot"], DOT_DATATYPES, DOT_COMBINATIONS, "dot with its types as arguments"),
    *ex_forms(BY_NAME["dotc"], DOT_DATATYPES, DOT_COMBINATIONS, "dotc with its types as arguments"),
    *ex_forms(
        BY_NAME["nrm2"],
        {"x": "x_type", "result": "result_type", **EXECUTION},
        {"": ("SRR", "sdcz"), "_wide_sums": ("SSW", "hb")},
        "nrm2 with its types as arguments",
    ),
    *ex_forms(
        BY_NAME["rot"],
        {"x": "x_type", "y": "y_type", "s": "cs_type", **EXECUTION},
        {"": ("SSSS", "sdcz"), "_wide_sums": ("SSSW", "hb"), "_by_real": ("SSRS", "cz")},
        "rot with its types as arguments\n\nOf a complex c, only the real part counts.",
    ),
    *ex_forms(
        GEMM_INTO_D,
        {"A": "a_type", "B": "b_type", "C": "c_type", "D": "d_type", "": "compute_type"},
        {"": ("SSSSS", "sdczh"), "_wide_sums": ("SSSSW", "hb"), "_wide_output": ("SSWWW", "hbi")},
        """D = alpha op(A) op(B) + beta C, with its types as arguments

        alpha and beta have the compute type. D may be C, with the same leading dimension and stride, and with
        beta = 0, C may be null. Integers wrap around. algo, solution_index and flags are ignored.""",
    ),
    mixed_gemv(
        "gemv_wide_sums",
        Element.SAME_TYPE,
        {"h": "hshgemv", "b": "tstgemv"},
        "gemv in half or bfloat16, with float scalars",
    ),
    mixed_gemv(
        "gemv_wide_output",
        Element.WIDE_TYPE,
        {"h": "hssgemv", "b": "tssgemv"},
        "gemv with A and x in half or bfloat16, and y and the scalars in float",
    ),
)
