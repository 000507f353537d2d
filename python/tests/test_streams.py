"""Calls join the array library's current stream."""

import concurrent.futures

import numpy
import pytest
from shoalblas import Batch, backend, trsm


@pytest.fixture
def gpu(arrays):
    if backend() == "cpu":
        pytest.skip("host arrays have no streams")
    return arrays


def test_a_call_follows_slow_work_on_the_current_stream(gpu):
    cuda = gpu.module.cuda
    a, b, slow = gpu.put(2 * numpy.eye(2)), gpu.put(numpy.zeros(2)), gpu.put(numpy.ones((4096, 4096)))
    stream = cuda.Stream() if gpu.name == "torch" else cuda.Stream(non_blocking=True)
    with cuda.stream(stream) if gpu.name == "torch" else stream:
        for power in (2, 3):  # the first round may wait while kernels load
            b[...] = (slow @ slow if power == 2 else slow @ slow @ slow)[0, :2]
            x, listed = trsm(a, b, upper=True), trsm([a], [b], upper=True)[0]
            assert gpu.get(x).tolist() == gpu.get(listed).tolist() == [4096 ** (power - 1) / 2] * 2


def test_a_prepared_batch_is_captured_in_a_graph(gpu):
    if gpu.name != "torch":
        pytest.skip("PyTorch only")
    a = Batch(gpu.put(2 * numpy.eye(n)) for n in (2, 50))
    b = Batch(gpu.put(numpy.full((n, 3), 8.0)) for n in (2, 50))
    trsm(a, b, upper=True, out=b)
    graph = gpu.module.cuda.CUDAGraph()
    with gpu.module.cuda.graph(graph):
        trsm(a, b, upper=True, out=b)
    graph.replay()
    graph.replay()
    assert all((gpu.get(each) == 1).all() for each in b)


def test_threads_have_handles_of_their_own(arrays):
    a = arrays.put(2 * numpy.eye(3))

    def halve(value):
        return arrays.get(trsm(a, arrays.put(numpy.full(3, 2.0 * value)), upper=True))[0]

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(halve, range(32))) == list(range(32))
