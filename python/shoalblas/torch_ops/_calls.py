"""A routine's call as its operation, with whatever else it does in PyTorch's own operations."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import Any

import torch

from .._errors import ShapeError
from .._options import flag
from ._operations import OPERATIONS, Operation

Tensor = Any


def _number(name: str, value: complex) -> complex:
    if isinstance(value, (int, float, complex)):
        return value
    if not isinstance(value, numbers.Complex):
        raise TypeError(f"{name} is {value!r}, which is no scalar")
    return float(value) if isinstance(value, numbers.Real) else complex(value)


def _store(operation: Operation, result: Tensor, out: Tensor, beta: complex, named: dict[str, Any]) -> Tensor:
    """Autograd, and every tracer, then sees the write."""
    if out.dtype != result.dtype:
        raise TypeError(f"out has dtype {out.dtype}, but the result has {result.dtype}")
    if out.shape != result.shape:
        raise ShapeError(f"out has shape {tuple(out.shape)}, but the result has {tuple(result.shape)}")
    if beta != 0:
        result = result + beta * out
    if operation.writes_a_triangle:
        whole = torch.ones(out.shape[-2:], dtype=torch.bool, device=out.device)
        if operation.name == "herk" and out.is_complex():
            result = torch.where(whole.tril().triu(), result.real, result)
        keeps_diagonal = int(named.get("unit", False) and out is named["a"])
        mask = whole.triu(keeps_diagonal) if named["upper"] else whole.tril(-keeps_diagonal)
        result = torch.where(mask, result, out)
    return out.copy_(result)


def _argument(name: str, kind: str, value: Any) -> Any:
    if kind == "bool":
        return flag(name, value)
    return _number(name, value) if kind == "Scalar" else value


def call_operation(
    name: str, tensors: dict[str, Tensor], options: Sequence[Any], scalars: Sequence[complex]
) -> Any:
    operation = OPERATIONS[name]
    named = {each: tensors[each] for each in operation.ranks}
    for (option, kind), value in zip(operation.options.items(), [*options, *scalars]):
        named[option] = _argument(option, kind, value)
    is_vector = "b" in named and name != "gemm" and named["b"].dim() == 1
    axis = -2 if named.get("side") == "right" else -1
    if is_vector:
        named["b"] = named["b"].unsqueeze(axis)
    for each, rank in operation.ranks.items():
        if named[each].dim() < rank:
            kind = "vector" if rank == 1 else "matrix"
            raise ShapeError(f"{each} has shape {tuple(named[each].shape)}, but must be a {kind}")

    results = getattr(torch.ops.shoalblas, name).default(*named.values())
    result, *others = results if operation.also_returns else [results]
    if is_vector:
        result = result.squeeze(axis)
    if "out" in tensors:
        beta = _number("beta", scalars[1]) if len(scalars) == 2 else int(name == "ger")
        result = _store(operation, result, tensors["out"], beta, named)
    return (result, *others) if others else result
