"""Chooses a call's way: as a PyTorch operation, or straight to the library, on arrays or on lists."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

from ._batch import Batch
from ._foreign import adopt, is_foreign
from ._frameworks import Array, check_same_framework, framework_for, framework_of
from ._keepers import release_finished
from ._run_arrays import Translate, run_on_arrays
from ._run_lists import run_on_lists

Options = tuple[object, ...]


def perform(
    translate: Translate,
    named: dict[str, Array],
    out: Array,
    options: Options,
    scalars: Sequence[complex] = (),
) -> Any:
    """The scalars are alpha and beta, as far as the routine has them."""
    if out is not None:
        named["out"] = out
    elif len(scalars) == 2 and scalars[1] != 0:
        raise ValueError("beta scales out, so it must be 0 when out is not given")
    if "torch._dynamo" not in sys.modules or not sys.modules["torch"].compiler.is_dynamo_compiling():
        return _eagerly(translate, named, options, scalars)
    torch = sys.modules["torch"]
    if all(isinstance(each, torch.Tensor) for each in named.values()):
        return _as_operation(translate, named, options, scalars)
    return torch.compiler.disable(_eagerly)(translate, named, options, scalars)


def _as_operation(
    translate: Translate, named: dict[str, Array], options: Options, scalars: Sequence[complex]
) -> Any:
    from .torch_ops._calls import call_operation  # PyTorch is optional

    return call_operation(translate.__name__, named, options, scalars)


def _eagerly(
    translate: Translate, named: dict[str, Array], options: Options, scalars: Sequence[complex]
) -> Any:
    release_finished()
    arrays = [*named.values()]
    if framework := framework_of(type(arrays[0])):
        if framework.takes_directly(arrays):
            return run_on_arrays(translate, framework, named, options, scalars)
        if all(framework_of(type(each)) is framework for each in arrays):  # then they are tensors
            return _as_operation(translate, named, options, scalars)
    if any(isinstance(each, (list, tuple, Batch)) for each in arrays):
        return run_on_lists(translate, named, options, scalars)
    if is_foreign(named.get("out")):
        raise TypeError("out must be a NumPy, PyTorch or CuPy array: those of other libraries are only read")
    named = {name: adopt(name, each, arrays) for name, each in named.items()}
    (first, framework), *rest = ((name, framework_for(name, each)) for name, each in named.items())
    for name, other in rest:
        check_same_framework(name, other, first, framework)
    return _eagerly(translate, named, options, scalars)
