"""What cuBLAS v2 and hipBLAS share: a handle, a status, and our arguments in our order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from generate_api import value_member
from generator import wrap_list
from routines.model import ELEMENT_TYPES, OPTIONS, Argument, Function, Kind, Layout

from .model import REFERENCE_BLAS, Foreign, Parameter, described, extra, functions

CLASSIC = re.sub(r":\w+", "", REFERENCE_BLAS) + " iamin"  # in every type that we have
EXTENSIONS = "syrkx herkx geam dgmm"
LAYOUTS = {Layout.PLAIN: "", Layout.BATCHED: "Batched", Layout.STRIDED: "StridedBatched"}
OPTION_TYPES = {Kind.SIDE: "SideMode", Kind.FILL: "FillMode", Kind.OPERATION: "Operation"}
OPTION_TYPES[Kind.DIAGONAL] = "DiagType"


def in_both_widths(routines: str, layout: Layout) -> Iterator[Function]:
    for is_64 in (False, True):
        yield from functions(routines, layout, is_64)


def width(ours: Function) -> str:
    return "_64" if ours.is_64 else ""


@dataclass(frozen=True)
class Library:
    """Its entry points call the PREFIX_ functions of its entries.h."""

    prefix: str
    float_complex: str
    double_complex: str
    stride: str
    data_type: str
    compute_type: str

    def name(self, ours: Function) -> str:
        """Without _v2 and _64."""
        typed = ours.routine.name_in(ours.type).removesuffix("_outofplace")
        return self.prefix + typed.capitalize() + LAYOUTS[ours.layout]

    def parameter(self, ours: Function, argument: Argument) -> Parameter:
        name = argument.name
        if argument.kind in OPTIONS:
            value = f"{self.prefix}_option(ARG_{argument.kind.name}, {name})"
            return Parameter(f"{self.prefix}{OPTION_TYPES[argument.kind]}_t {name}", argument, value)
        types = {ELEMENT_TYPES["c"]: self.float_complex, ELEMENT_TYPES["z"]: self.double_complex}
        types |= {"shoal_int": "int", "shoal_stride": self.stride}
        declaration = re.sub(r"shoal_\w+", lambda found: types[found[0]], ours.declare(argument))
        return Parameter(declaration, argument, f"(void *){name}" if argument.kind is Kind.DATA else name)

    def parameters(self, ours: Function) -> list[Parameter]:
        return [self.parameter(ours, argument) for argument in ours.arguments]

    def function(
        self, name: str, ours: Function, parameters: list[Parameter], receiver: str = "run", **more: str
    ) -> Foreign:
        """The receiver also gets the parameters that are no part of the call record."""
        extras = [each.value for each in parameters if each.value and not each.argument]
        ending = wrap_list(f"    return {self.prefix}_{receiver}(", ["handle", "&call", *extras], ");")
        handle = Parameter(f"{self.prefix}Handle_t handle")
        body = described(ours, parameters, **more) + ending
        return Foreign(f"{self.prefix}Status_t", name, [handle, *parameters], body)

    def lu(self, ours: Function, name: str = "", receiver: str = "run") -> Foreign:
        """The matrices are square, the pivots beside arrays of pointers are dense, and getrs has an info."""
        parameters, more = self.parameters(ours), {}
        implied = ["m", "stride_ipiv"] if ours.layout is Layout.BATCHED else ["m"]
        for each in [each for each in parameters if each.argument and each.name in implied]:
            assert each.argument
            parameters.remove(each)
            more[value_member(ours, each.argument)] = "n"
        if ours.routine.name == "getrs":
            parameters.insert(len(parameters) - (ours.layout is not Layout.PLAIN), extra("int *info"))
            receiver = "solve"
        return self.function(name or self.name(ours), ours, parameters, receiver, **more)

    def gemm_ex(self) -> Iterator[Foreign]:
        """Each matrix is followed by its type, from which the receiver sets the call's."""
        for layout, suffix in LAYOUTS.items():
            for ours in in_both_widths("gemm:s", layout):
                parameters = []
                for each in self.parameters(ours):
                    parameters.append(replace(each, declaration=each.declaration.replace("float", "void")))
                    if each.argument and each.argument.kind is Kind.DATA:
                        parameters.append(extra(f"{self.data_type} {each.name}_type"))
                parameters.append(extra(f"{self.compute_type} compute_type"))
                parameters.append(extra(f"{self.prefix}GemmAlgo_t algo", used=False))
                yield self.function(f"{self.prefix}Gemm{suffix}Ex{width(ours)}", ours, parameters, "gemm_ex")
