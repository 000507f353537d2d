"""Gives an operation its schema, its kernel, and its rules for shapes, vmap and autograd."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd import forward_ad
from torch.autograd.function import _SingleLevelFunction

from .._errors import LayoutError, ShapeError
from .._frameworks import framework_for
from .._matrices import Order, leading_dimension
from .._run_arrays import run_on_arrays
from ._operations import Operation

Tensor = Any

_library = torch.library.Library("shoalblas", "DEF")


def _schema(operation: Operation) -> str:
    arguments = dict.fromkeys(operation.ranks, "Tensor") | operation.options
    results = ", ".join(["Tensor"] * (1 + len(operation.also_returns)))
    return (
        f"{operation.name}({', '.join(f'{kind} {name}' for name, kind in arguments.items())}) -> ({results})"
    )


def _is_column_major(operation: Operation, tensors: dict[str, Tensor]) -> bool:
    """Of the result. It must not depend on the stride of a dimension of 1, which a compiler may change."""
    if isinstance(operation.order, Order):
        return operation.order is Order.COLUMN_MAJOR
    model = tensors[operation.order]
    return bool(model.stride(-2) == 1 and model.shape[-2] > 1 and model.shape[-1] > 1)


def _describable(tensor: Tensor, rank: int) -> Tensor:
    """Gradients and traced values come with any strides, and no caller is there to pass a copy."""
    if tensor.is_contiguous() or tensor.dim() < rank:
        return tensor
    if rank == 1:
        return tensor if tensor.stride(-1) else tensor.contiguous()
    (rows, columns), (down, across) = tensor.shape[-2:], tensor.stride()[-2:]
    has_ld = leading_dimension(rows, columns, down, across) or leading_dimension(columns, rows, across, down)
    return tensor if has_ld else tensor.contiguous()


def _kernel(operation: Operation, *arguments: Any) -> Any:
    given, options = dict(zip(operation.ranks, arguments)), arguments[len(operation.ranks) :]
    options, scalars = (options[:-1], (options[-1], 0)) if "alpha" in operation.options else (options, ())
    framework = framework_for("a", arguments[0])
    try:
        named = {name: _describable(each, operation.ranks[name]) for name, each in given.items()}
        results = run_on_arrays(operation.translate, framework, named, options, scalars)
    except LayoutError:  # orders that do not go together
        named = {name: each.contiguous() for name, each in given.items()}
        results = run_on_arrays(operation.translate, framework, named, options, scalars)
    result, *others = results if operation.also_returns else [results]
    if not _is_column_major(operation, given):
        result = result.contiguous()
    elif not result.mT.is_contiguous():
        result = _empty(result, result.shape, is_column_major=True).copy_(result)
    return (result, *others) if others else result


def _empty(like: Tensor, shape: Sequence[int], is_column_major: bool) -> Tensor:
    axes = list(range(len(shape)))
    if is_column_major:
        axes[-2:] = axes[-1], axes[-2]
    return torch.empty_permuted(shape, axes, dtype=like.dtype, device=like.device)


def _fake(operation: Operation, *arguments: Any) -> Any:
    given, like = dict(zip(operation.ranks, arguments)), arguments[0]
    batch = torch.broadcast_shapes(*(given[name].shape[:-rank] for name, rank in operation.ranks.items()))
    dimensions = operation.dimensions(*arguments)
    result = _empty(like, (*batch, *dimensions), _is_column_major(operation, given))
    others = [
        like.new_empty((*batch, torch.sym_min(*dimensions)) if name == "pivots" else batch, dtype=torch.int32)
        for name in operation.also_returns
    ]
    return (result, *others) if others else result


def _vmap(operation: Operation, op: Any, _: object, dims: Sequence[int | None], *arguments: Any) -> Any:
    """The mapped dimension becomes the first batch dimension."""
    ranks = list(operation.ranks.values())
    depths = [each.dim() - rank - (dim is not None) for each, rank, dim in zip(arguments, ranks, dims)]
    if min(depths) < 0:
        name = list(operation.ranks)[depths.index(min(depths))]
        raise ShapeError(f"{name} has too few dimensions besides the one that vmap maps")
    tensors = [
        each if dim is None else each.movedim(dim, 0)[(slice(None), *[None] * (max(depths) - depth))]
        for each, depth, dim in zip(arguments, depths, dims)
    ]
    results = op(*tensors, *arguments[len(ranks) :])
    return results, (0,) * len(results) if operation.also_returns else 0


def _autograd_kernel(operation: Operation, op: Any) -> Callable[..., Any]:
    """torch.library.register_autograd would serve, but it drops forward-mode derivatives in silence, and
    torch.func.grad refuses it. This acts at one level of nested transforms, as a built-in operation does."""
    count = len(operation.ranks)

    def below_autograd(*arguments: Any) -> Any:
        with torch._C._AutoDispatchBelowAutograd():
            return op(*arguments)

    def forward(context: Any, *arguments: Any) -> Any:
        with torch.enable_grad(), forward_ad._set_fwd_grad_enabled(True):  # for the levels further out
            results = below_autograd(*arguments)
        named = dict(zip(operation.ranks, arguments))
        named.update(
            zip(("result", *operation.also_returns), results if operation.also_returns else [results])
        )
        context.save_for_backward(*(named[name] for name in operation.saves))
        context.options = arguments[count:]
        return results

    def backward(context: Any, g: Tensor, *_: Tensor) -> Any:
        gradients = operation.backward(context.needs_input_grad, g, *context.saved_tensors, *context.options)
        return *gradients, *[None] * len(context.options)

    def jvp(*_: object) -> None:
        raise NotImplementedError(f"shoalblas.{operation.name} has no forward-mode derivative")

    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward), "jvp": staticmethod(jvp)}
    function: Any = type(f"Shoal{operation.name.title()}", (_SingleLevelFunction,), methods)

    def kernel(*arguments: Any) -> Any:
        needs_history = torch.is_grad_enabled() and any(each.requires_grad for each in arguments[:count])
        if not needs_history and forward_ad._current_level < 0:
            return below_autograd(*arguments)
        with enable_single_level_autograd_function():
            return function.apply(*arguments)

    return kernel


def register(operation: Operation) -> None:
    name = operation.name
    _library.define(_schema(operation), tags=(torch.Tag.pt2_compliant_tag, torch.Tag.needs_exact_strides))
    op = getattr(torch.ops.shoalblas, name).default
    _library.impl(name, functools.partial(_kernel, operation), "CompositeExplicitAutograd")
    _library.impl(name, _autograd_kernel(operation, op), "Autograd")
    torch.library.register_fake(op, functools.partial(_fake, operation), lib=_library)
    torch.library.register_vmap(op, functools.partial(_vmap, operation, op), lib=_library)
