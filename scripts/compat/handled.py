"""What cuBLAS v2 and hipBLAS share: a handle, a status, and our arguments in our order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from generate_api import value_member
from generate_descriptions import type_flag
from generator import wrap_list
from routines.model import ELEMENT_TYPES, OPTIONS, Argument, Function, Kind, Layout

from .model import REFERENCE_BLAS, Foreign, Parameter, described, extra, functions

CLASSIC = re.sub(r":\w+", "", REFERENCE_BLAS) + " iamin"  # in every type that we have
EXTENSIONS = "syrkx herkx geam dgmm"
LEVEL_1_EX = "scal_ex:s axpy_ex:s dot_ex:s dotc_ex:s nrm2_ex:s rot_ex:s"  # any type names the function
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
    half: str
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
        types |= {"shoal_half": self.half, "shoal_bfloat16": f"{self.prefix}Bfloat16"}
        declaration = re.sub(r"shoal_\w+", lambda found: types[found[0]], ours.declare(argument))
        return Parameter(declaration, argument, f"(void *){name}" if argument.kind is Kind.DATA else name)

    def parameters(self, ours: Function) -> list[Parameter]:
        return [self.parameter(ours, argument) for argument in ours.arguments]

    def function(
        self,
        name: str,
        ours: Function,
        parameters: list[Parameter],
        receiver: str = "run",
        *passed: str,
        **more: str,
    ) -> Foreign:
        """The receiver also gets the parameters that are no part of the call record, and then `passed`."""
        extras = [each.value for each in parameters if each.value and not each.argument]
        ending = wrap_list(
            f"    return {self.prefix}_{receiver}(", ["handle", "&call", *extras, *passed], ");"
        )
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

    def ex_parameters(self, ours: Function) -> tuple[list[Parameter], str]:
        """With the array of their datatypes. gemm writes C, and has an enum for its compute type."""
        is_gemm = ours.routine.name == "gemm_ex"
        parameters, datatypes = [], []
        for argument in ours.parameters:
            name = argument.name
            if argument.kind is Kind.HINT or name in ("D", "d_type", "ldd", "stride_D"):
                continue
            if argument.kind is Kind.DATATYPE:
                is_compute = name == "compute_type"
                parameters.append(Parameter(f"{self.compute_type if is_compute else self.data_type} {name}"))
                value = f"{self.prefix}_compute_datatype({name})" if is_compute else name
                datatypes.append(f"[{type_flag(argument.field)}] = {value}")
                continue
            each = self.parameter(ours, argument)
            if name == "C":
                each = replace(each, declaration=each.declaration.removeprefix("const "))
            if is_gemm and ours.layout is Layout.BATCHED and argument.kind is Kind.DATA:
                each = replace(each, declaration=each.declaration.replace(name, f"const {name}[]"))
            parameters.append(each)
        parameters += [Parameter(f"{self.prefix}GemmAlgo_t algo")] * is_gemm
        return parameters, f"(const int[TYPE_FLAG_COUNT]){{{', '.join(datatypes)}}}"

    def ex(self, ours: Function) -> Foreign:
        """The receiver sets the call's types."""
        parameters, datatypes = self.ex_parameters(ours)
        name = f"{self.prefix}{ours.routine.bench_name.capitalize()}{LAYOUTS[ours.layout]}Ex{width(ours)}"
        return self.function(name, ours, parameters, "run_ex", datatypes)
