"""Vector operations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .model import (
    ALPHA,
    FIXED_SIZE,
    Argument,
    Element,
    Kind,
    N,
    Operand,
    Quirk,
    Role,
    Routine,
    Rules,
    parameters,
    per_problem,
    real,
    vector,
)
from .variants import WORDS, Kernel, Operation, Rounding, family, for_any_sizes

SAME, REAL = Element.SAME_TYPE, Element.REAL_TYPE
X, Y = vector("x", N), vector("y", N)
NEW_X, NEW_Y = vector("x", N, Role.TRANSFORMED), vector("y", N, Role.TRANSFORMED)
COSINE, SINE = Argument(Kind.SCALAR, "c", "alpha", element=REAL), Argument(Kind.SCALAR, "s", "beta")


def routine(name: str, signature: tuple[Argument | Operand, ...], comment: str) -> Routine:
    return Routine(name, signature, comment, Rules.LEVEL_1, empty_if_zero=(N,) if N in signature else ())


def with_real_scalars(complex_form: Routine, scalar: Argument, typed_names: dict[str, str]) -> Routine:
    signature = tuple(real(scalar) if each == scalar else each for each in complex_form.signature)
    return replace(
        complex_form,
        name=f"{complex_form.name}_by_real",
        bench_name=complex_form.name,
        signature=signature,
        comment=f"{complex_form.name} of complex vectors with a real {scalar.name}",
        types="cz",
        typed_names=typed_names,
        type_flags={**complex_form.type_flags, max(complex_form.type_flags): REAL},
        like=complex_form.name,
    )


def measure(name: str, element: Element, names: str, comment: str) -> Routine:
    comment += "\n\nWith incx <= 0 the result is 0."
    quirks = (Quirk.EMPTY_UNLESS_FORWARD, Quirk.RESULT_ALWAYS_NEEDED)
    measuring = routine(name, (N, X, per_problem("result", element)), comment)
    return replace(measuring, typed_names=dict(zip("sdcz", names.split())), quirks=quirks, like="measure")


SCAL = replace(
    routine(
        "scal",
        (N, ALPHA, NEW_X),
        "x = alpha x\n\nalpha = 0 multiplies too, so a NaN stays. With incx <= 0, x is left alone.",
    ),
    quirks=(Quirk.EMPTY_UNLESS_FORWARD,),
    type_flags={"a": SAME, "b": SAME},
)
AXPY = routine(
    "axpy",
    (N, ALPHA, X, vector("y", N, Role.UPDATED)),
    "y = alpha x + y\n\nWith alpha = 0, nothing is read or written.",
)
DOT = replace(
    routine("dot", (N, X, Y, per_problem("result")), "result = x^T y"),
    types="sdczhb",
    typed_names={"c": "cdotu", "z": "zdotu", "b": "bfdot"},
)
ROT = replace(
    routine(
        "rot",
        (N, NEW_X, NEW_Y, COSINE, SINE),
        "(x, y) = (c x + s y, c y - conj(s) x)\n\nA batch shares one c and one s.",
    ),
    layouts=FIXED_SIZE,
    quirks=(Quirk.SHARED_SCALARS,),
    type_flags={"a": SAME, "b": REAL, "c": SAME},
)
ROTG = routine(
    "rotg",
    (
        parameters("a", "a"),
        parameters("b", "b"),
        parameters("c", "c", Role.RESULT, element=REAL),
        parameters("s", "d", Role.RESULT),
    ),
    """finds the c and s with which rot takes (a, b) to (r, 0), and stores r over a

    A real b becomes the reference BLAS's z, and a complex one stays. The pointer mode places all four, and in
    the batched form their pointer arrays too. In host mode the host computes, at once.""",
)
ROTM = routine(
    "rotm",
    (
        N,
        vector("x", N, Role.UPDATED),
        vector("y", N, Role.UPDATED),
        parameters("param", "c", Role.FACTOR, length=5),
    ),
    """(x, y) = H (x, y), for the modified rotation that param describes

    param is a flag, h11, h21, h12 and h22. A flag of -1 uses all four, 0 implies h11 = h22 = 1, 1 implies
    h21 = -1 and h12 = 1, and -2 does nothing. The pointer mode places it; a batch needs device mode.""",
)
ROTMG = routine(
    "rotmg",
    (
        parameters("d1", "a"),
        parameters("d2", "b"),
        parameters("x1", "c"),
        parameters("y1", "x", Role.FACTOR),
        parameters("param", "y", Role.RESULT, length=5),
    ),
    """finds the param with which rotm clears the second element of (sqrt(d1) x1, sqrt(d2) y1)

    It updates d1, d2 and x1 as the reference BLAS does. The pointer mode acts as in rotg.""",
)

ROUTINES = (
    SCAL,
    with_real_scalars(SCAL, ALPHA, {"c": "csscal", "z": "zdscal"}),
    routine("copy", (N, X, vector("y", N, Role.RESULT)), "y = x"),
    routine("swap", (N, NEW_X, NEW_Y), "exchanges x and y"),
    replace(AXPY, types="sdczh"),
    DOT,
    replace(DOT, name="dotc", comment="result = x^H y", types="cz", typed_names={}, like="dot"),
    measure("asum", REAL, "sasum dasum scasum dzasum", "result = the sum of |re| + |im| over x"),
    measure(
        "nrm2",
        REAL,
        "snrm2 dnrm2 scnrm2 dznrm2",
        "result = the Euclidean norm of x, with no overflow or underflow on the way",
    ),
    measure(
        "iamax",
        Element.INDEX_TYPE,
        "isamax idamax icamax izamax",
        "result = the place, from 1, of the first NaN or else the first largest |re| + |im| in x",
    ),
    measure("iamin", Element.INDEX_TYPE, "isamin idamin icamin izamin", "iamax for the smallest"),
    ROT,
    with_real_scalars(ROT, SINE, {"c": "csrot", "z": "zdrot"}),
    replace(ROTG, layouts=FIXED_SIZE, type_flags={"a": SAME, "b": REAL}),
    replace(ROTM, layouts=FIXED_SIZE, types="sd", quirks=(Quirk.BATCH_NEEDS_DEVICE_MODE,)),
    replace(ROTMG, layouts=FIXED_SIZE, types="sd"),
)

REDUCE = Operation(
    "reduce",
    "11k",
    ("dot", "dotc", "asum", "nrm2", "iamax", "iamin", "nrm2_ex_wide_sums"),
    "-k-",
    is_empty_without_k=True,
    fixed_options="split",
    variable_options="split",
)
OPERATIONS = (
    Operation(
        "map",
        "m11",
        ("axpy", "scal", "copy", "swap", "scal_by_real", "axpy_ex_wide_scalars", "scal_ex_wide_sums"),
        "-m-",
    ),
    Operation("geam", "mnn", ("geam", "dgmm"), "mn-", like="map"),
    Operation("geam_t", "mnn", ("geam",), "mn-", like="map", example_is_transposed=True),
    REDUCE,
    replace(REDUCE, name="dsdot", example=("dot_ex_wide_output",), like="reduce", has_variable_sizes=False),
)


def maps(
    operation: str,
    m: int,
    n: int,
    lanes: int,
    row_lanes: int,
    rows: tuple[str, ...],
    types: str = "sdcz",
    has_twin: int = 1,
) -> Iterator[Kernel]:
    variant = f"tile_{m}x{n}_by_{lanes}" if n > 1 else f"rows_{m}_by_{lanes}"
    shape = {"tile_m": m, "tile_n": n, "lanes": lanes, "row_lanes": row_lanes, "threads": 128}
    return family(
        "blas1/map",
        operation,
        types,
        variant,
        rows,
        has_twin=has_twin,
        rounding=Rounding.ELEMENTWISE,
        **shape,
    )


def reductions(
    lanes: int, rows: tuple[str, ...], types: str = "sdcz", operation: str = "reduce"
) -> Iterator[Kernel]:
    shape = {
        "tile_m": 1,
        "tile_n": 1,
        "lanes": lanes,
        "threads": max(lanes, 128),
        "chains": int(lanes == 256),
        "resident": max(1, 768 // max(lanes, 128)),
    }
    for letter in types:
        loads = (8 if letter in "sd" else 4) if lanes == 1024 else 16 // WORDS[letter]
        yield from family(
            "blas1/reduce", operation, letter, f"by_{lanes}", rows, has_twin=1, loads=loads, **shape
        )


KERNELS = (
    *maps("map", 128, 1, 128, 128, ("fixed m>=65 outputs<=163840 {}", "fixed batch<=512 outputs<=163840 {}")),
    *maps("map", 512, 1, 128, 128, ("fixed m>=4096 {}",)),
    *maps("map", 32, 1, 8, 8, for_any_sizes("m<=96"), "sdczhb"),
    *maps("map", 256, 1, 32, 32, for_any_sizes(""), "sdczhb", has_twin=0),
    *maps("geam geam_t", 16, 8, 128, 16, ("fixed batch<=512 outputs<=65536 {}",)),
    *maps("geam", 128, 4, 128, 128, ("fixed m>=128 {}", "variable m>=97 {}")),
    *maps("geam", 8, 4, 8, 8, for_any_sizes("")),
    *maps("geam_t", 8, 4, 8, 8, ("fixed outputs<=524288 {}", *for_any_sizes("m<=24"), "fixed n<=16 {}")),
    *maps("geam_t", 32, 32, 128, 8, for_any_sizes("")),
    *reductions(8, ("fixed k<=32 {}", "fixed k<=64 batch>=512 {}", "variable k<=64 {}")),
    *reductions(32, ("fixed k<=256 {}", "fixed k<=4096 outputs>=4096 {}", "variable k<=1024 {}"), "sdczhb"),
    *reductions(1024, ("fixed k>=4096 k<=16384 outputs<=128 {}",)),
    *reductions(256, for_any_sizes("", "split")),
    *reductions(256, ("fixed {} split", "variable {}"), "hb"),
    *reductions(32, ("fixed k<=256 {}", "fixed k<=4096 outputs>=4096 {}"), "s", "dsdot"),
    *reductions(256, ("fixed {} split",), "s", "dsdot"),
)
