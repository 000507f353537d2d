"""A dropped Batch's memory outlasts the work that is queued on it. test_streams.py shows that on a GPU."""

import contextlib
import weakref
from types import SimpleNamespace
from unittest import mock

import numpy
from shoalblas import Batch, _keepers, gemv, trsm, trtri
from shoalblas._frameworks import framework_of


def test_a_keeper_gets_the_arrays_and_their_table_and_hears_of_every_call(arrays):
    a, b = arrays.put(numpy.eye(2), padding=17), arrays.put(numpy.ones(2))
    keepers = []

    def keeper(kept):
        keepers.append(mock.Mock(kept=kept))
        return keepers[-1]

    with mock.patch.object(framework_of(type(a)), "keeper", keeper):
        factors, vectors = Batch([a]), Batch([b])
        trsm(factors, vectors, upper=True)
        trtri(factors, upper=True)
        gemv(factors, [arrays.put(numpy.ones(2))], out=vectors)
    by_first = {id(each.kept[0]): each for each in keepers}
    assert [by_first[id(each)].note_use.call_count for each in (a, b)] == [3, 2]
    assert [id(each) for each in by_first[id(a)].kept] == [id(a), id(factors._table.storage)]
    assert by_first[id(factors._table.layout.storage)].note_use.call_count == 1


def test_pytorch_is_told_of_each_stream_once():
    torch, tensors = mock.Mock(), [mock.Mock(), mock.Mock()]
    first, second = SimpleNamespace(cuda_stream=1), SimpleNamespace(cuda_stream=2)
    torch.cuda.current_stream.side_effect = [first, second, first]
    keeper = _keepers.PyTorchKeeper(torch, tensors)
    for _ in range(3):
        keeper.note_use()
    assert [each.record_stream.call_args_list for each in tensors] == [
        [mock.call(first), mock.call(second)]
    ] * 2


class CuPyArray:
    device = contextlib.nullcontext()


def dropped_after_use(*streams):
    """A weak reference to the array of a dropped keeper, and the events that it recorded."""
    cupy, array, events = mock.Mock(), CuPyArray(), []
    cupy.cuda.runtime.is_hip = False
    cupy.cuda.Event = lambda **_: events.append(mock.Mock(done=False)) or events[-1]
    keeper = _keepers.CuPyKeeper(cupy, [array])
    for ptr, is_capturing in streams:
        cupy.cuda.get_current_stream.return_value = mock.Mock(
            ptr=ptr, **{"is_capturing.return_value": is_capturing}
        )
        keeper.note_use()
    return weakref.ref(array), events


def test_cupy_arrays_are_held_until_every_stream_has_passed_its_last_use():
    array, (_, second_stream, first_stream) = dropped_after_use((1, False), (2, False), (1, False))
    for event in (second_stream, first_stream):
        trsm([], [], upper=True)
        assert array() is not None
        event.done = True
    trsm([], [], upper=True)
    assert array() is None


def test_cupy_records_no_event_in_a_graph():
    array, events = dropped_after_use((1, True))
    assert (array(), events) == (None, [])
