"""Remembers how calls were made. Checking and translating one takes longer than a small batch's kernel, and
programs make the same call many times, on arrays that differ only in their addresses."""

from __future__ import annotations

import ctypes
from collections.abc import Callable

from ._call import Allocation, Call, Invocation
from ._dlpack import View, address_of, view
from ._frameworks import Array, framework_of
from ._keepers import release_finished
from ._operands import note_uses
from ._overlap import overlap, region_of

_MOST_REMEMBERED = 1024
_remembered: dict[tuple[object, ...], tuple[Invocation, Allocation | None]] = {}


def _key(views: dict[str, View]) -> list[object]:
    """All that the checks and the translation depend on, except for _overlaps_in_part."""
    key: list[object] = [
        (v.framework, v.device, v.element.letter, *v.shape, *v.strides) for v in views.values()
    ]
    if out := views.get("out"):
        key += out.framework.find_read_only([out.source]), *(v.address == out.address for v in views.values())
    return key


def _overlaps_in_part(views: dict[str, View]) -> bool:
    if not (out := views.get("out")):
        return False
    written = region_of(out)
    return any(v.address != out.address and overlap(written, region_of(v)) for v in views.values())


def _repeat(invocation: Invocation, allocation: Allocation | None, views: dict[str, View]) -> Array:
    like = next(iter(views.values()))
    out = allocation.make(like) if allocation else views["out"].source
    arguments = invocation.arguments.copy()
    for name, slot in invocation.slots.items():
        address = views[name].address if name in views else address_of(like.framework, out)
        arguments[slot] = ctypes.c_void_p(address)
    Invocation(invocation.function, arguments, invocation.slots).queue(like)
    return out


def perform(translate: Callable[..., Call], inputs: dict[str, Array], out: Array, *options: object) -> Array:
    """Has the effect of translate(*inputs, out, *options), and returns the output."""
    release_finished()
    arrays = inputs if out is None else {**inputs, "out": out}
    if not all(framework_of(each.__class__) for each in arrays.values()):
        call = translate(*inputs.values(), out, *options)
        note_uses(arrays.values())
        return call.out
    views = {name: view(name, each) for name, each in arrays.items()}
    key = (translate, *options, *_key(views))
    try:
        known = _remembered.get(key)
    except TypeError:  # an option that cannot be hashed, such as an array
        return translate(*inputs.values(), out, *options).out
    if known and not _overlaps_in_part(views):
        return _repeat(*known, views)
    call = translate(*inputs.values(), out, *options)
    if call.repeatable:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[key] = call.repeatable, call.allocation
    return call.out
