"""A call once it is checked and translated: what to allocate, and the steps to queue. It holds no array and
no address of the caller's, so it serves every later call with the same options, shapes and strides."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from ctypes import c_void_p
from typing import Any, NamedTuple

from ._frameworks import Allocation, Array
from ._layouts import Like
from ._library import Handle, function, handle_for, last_error

# It gets the handle, the arrays and their addresses by slot, and the scalars.
Step = Callable[[Handle, list[Array], list[int], Sequence[complex]], None]


class Address(NamedTuple):
    """An argument that each call supplies."""

    slot: int
    offset: int = 0


class Scalar(NamedTuple):
    """Another: alpha or beta."""

    position: int
    pack: Callable[[float, float], bytes]


def invocation(name: str, *arguments: object) -> Step:
    """A call of a function of the library, whose first argument is the handle."""
    call = function(name)
    # Converted here, ctypes' numbers cost nothing in each call.
    template: list[Any] = [None, *arguments]
    template = [type(a).from_param(a.value) if hasattr(a, "value") else a for a in template]
    places = [(i, *each) for i, each in enumerate(template) if isinstance(each, Address)]
    values = [(i, *each) for i, each in enumerate(template) if isinstance(each, Scalar)]

    def step(handle: Handle, _: list[Array], addresses: list[int], scalars: Sequence[complex]) -> None:
        actual = template.copy()
        actual[0] = handle.pointer
        for i, slot, offset in places:
            actual[i] = c_void_p(addresses[slot] + offset)
        for i, position, pack in values:
            value = scalars[position]
            actual[i] = pack(value.real, value.imag)
        if call(*actual):
            raise last_error()

    return step


class Program:
    """The slots are the inputs, then `out` if there is one, then the allocations."""

    def __init__(self, like: Like, allocations: list[Allocation], steps: list[Step]) -> None:
        self.framework, self.device, self._steps = like.framework, like.device, steps
        self._allocators = [like.framework.allocator(like.device, each) for each in allocations]

    def handle(self) -> Handle:
        return handle_for(self.device, self.framework.stream(self.device))

    def run(self, arrays: list[Array], addresses: list[int], scalars: Sequence[complex]) -> None:
        """Appends the allocations. One that is then dropped is reused in the order of the stream."""
        handle = self.handle()
        for allocate in self._allocators:
            new = allocate()
            arrays.append(new)
            addresses.append(self.framework.address(new))
        for step in self._steps:
            step(handle, arrays, addresses, scalars)
