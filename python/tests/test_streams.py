"""Calls join the array library's current stream."""

import concurrent.futures
import os
import subprocess
import sys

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


def test_a_dropped_batch_outlasts_its_work_on_a_side_stream(gpu):
    module, cuda = gpu.module, gpu.module.cuda
    stream = cuda.Stream() if gpu.name == "torch" else cuda.Stream(non_blocking=True)
    slow, hosts = gpu.put(numpy.ones((8192, 8192))), [2 * numpy.eye(n) for n in (2, 3, 4)]
    for is_warm in (False, True):  # the first round may wait while kernels load
        results = [gpu.put(numpy.ones(len(host))) for host in hosts]
        a, b = Batch(map(gpu.put, hosts)), Batch(results)
        trsm(a, b, upper=True, out=b)  # the batch plan's first sight of the call waits
        cuda.synchronize() if gpu.name == "torch" else cuda.Device().synchronize()
        with cuda.stream(stream) if gpu.name == "torch" else stream:
            for _ in range(20):
                slow @ slow
            trsm(a, b, upper=True, out=b)
        del a, b
        # These take any memory that the batches have given back, on the stream that allocated it.
        zeros = [module.zeros_like(results[0]) for _ in range(4096)]
        was_busy = not (stream.query() if gpu.name == "torch" else stream.done)
        stream.synchronize()
        assert [gpu.get(each).tolist() for each in results] == [[0.25] * len(host) for host in hosts]
        assert was_busy or not is_warm
        del zeros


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


THREADS_THEN_EXIT = """
import atexit, threading
atexit.register(lambda: print(double()[0]))
import numpy, shoalblas
double = lambda: shoalblas.gemv(2 * numpy.eye(1), numpy.ones(1))
for _ in range(3):
    thread = threading.Thread(target=double)
    thread.start()
    thread.join()
double()
"""


def test_a_handle_outlasts_its_thread_and_serves_exit_handlers():
    if backend() != "cpu":
        pytest.skip("it needs host arrays")
    command, traced = [sys.executable, "-c", THREADS_THEN_EXIT], os.environ | {"SHOAL_LAYER": "1"}
    result = subprocess.run(command, env=traced, capture_output=True, text=True, check=True)
    assert result.stdout == "2.0\n"
    assert result.stderr.count("shoal_create_handle") == 1
    assert "shoal_destroy_handle" not in result.stderr
