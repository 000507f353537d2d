"""The routines as PyTorch operations: under autograd, tracers and transforms, each is right or raises."""

import functools
import io
import itertools
import subprocess
import sys

import pytest
import shoalblas
from shoalblas import Batch, LinAlgError, ShapeError

torch = pytest.importorskip("torch")
from shoalblas.torch_ops import OPERATIONS  # noqa: E402
from torch.autograd import forward_ad  # noqa: E402
from torch.fx.experimental.proxy_tensor import make_fx  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.*:DeprecationWarning")
DEVICE = "cpu" if shoalblas.backend() == "cpu" else "cuda"
each_type = pytest.mark.parametrize("dtype", [torch.float64, torch.complex128], ids=str)
each_routine = pytest.mark.parametrize("name", OPERATIONS)
assert_close = torch.testing.assert_close
CHOICES = {"bool": (False, True), "side": ("left", "right"), "str": "NTC", "check": (False,)}


@pytest.fixture(autouse=True)
def _fresh_state():
    torch.manual_seed(1)
    torch.compiler.reset()


def random(*shape, dtype=torch.float64):
    return torch.rand(*shape, dtype=dtype, device=DEVICE) - 0.25


def dominant(*shape, dtype=torch.float64):
    return random(*shape, shape[-1], dtype=dtype) / shape[-1] + 2 * torch.eye(shape[-1], device=DEVICE)


def operands(name, options, dtype, batch=(2,)):
    """The last of several has no batch dimensions."""
    general, square = functools.partial(random, dtype=dtype), dominant(*batch, 3, dtype=dtype)

    def operated(option, *shape):
        return general(*shape) if options[option] == "N" else general(*shape).mT.contiguous()

    if name in ("getrf", "solve"):
        square = square.roll(1, -2)
    lu, pivots, _ = shoalblas.getrf(square.roll(1, -2))
    b = general(2, 3) if options.get("side") == "right" else general(3, 2)
    special = {
        "gemm": lambda: [operated("trans_a", *batch, 2, 3), operated("trans_b", 3, 4)],
        "gemv": lambda: [operated("trans", *batch, 2, 3), general(3)],
        "ger": lambda: [general(*batch, 2), general(3)],
        "syrk": lambda: [general(*batch, 2, 3)],
        "herk": lambda: [general(*batch, 2, 3)],
        "getrs": lambda: [lu, pivots, b],
        "getri": lambda: [lu, pivots],
    }
    return special[name]() if name in special else [square, b][: len(OPERATIONS[name].ranks)]


def every_choice(name, dtype):
    kinds = OPERATIONS[name].options
    alpha = [0.5 - 0.25j if dtype.is_complex and name != "herk" else 0.5]
    choices = {each: alpha if each == "alpha" else CHOICES.get(each, CHOICES[kinds[each]]) for each in kinds}
    if name in ("syrk", "herk"):
        choices["trans"] = "NT" if name == "syrk" else "NC"
    return [dict(zip(choices, values)) for values in itertools.product(*choices.values())]


def case(name, dtype=torch.float64, batch=(2,)):
    options = every_choice(name, dtype)[-1]
    return functools.partial(getattr(shoalblas, name), **options), operands(name, options, dtype, batch)


def first(results):
    return results[0] if isinstance(results, tuple) else results


def tracked(tensors):
    return [each.detach().requires_grad_(each.dtype != torch.int32) for each in tensors]


@each_type
@each_routine
def test_gradients_with_every_option(name, dtype):
    for options in every_choice(name, dtype):
        routine, inputs = (
            functools.partial(getattr(shoalblas, name), **options),
            operands(name, options, dtype),
        )
        assert_close(routine(*tracked(inputs)), routine(*inputs))
        assert torch.autograd.gradcheck(routine, tracked(inputs), fast_mode=True), options


@each_routine
def test_second_derivatives(name):
    routine, inputs = case(name, torch.complex128)
    assert torch.autograd.gradgradcheck(lambda *x: first(routine(*x)), tracked(inputs), fast_mode=True)


@each_type
@pytest.mark.parametrize("shape", [(4, 2), (2, 4)])
def test_gradient_of_a_rectangle_s_factors(shape, dtype):
    assert torch.autograd.gradcheck(shoalblas.getrf, tracked([random(2, *shape, dtype=dtype)]))


@each_type
@each_routine
def test_opcheck(name, dtype):
    options = every_choice(name, dtype)[-1]
    inputs = operands(name, options, dtype)
    if dtype.is_complex:  # column-major, to cover both orders
        inputs = [each.mT.contiguous().mT if each.dim() > 1 else each for each in inputs]
    torch.library.opcheck(getattr(torch.ops.shoalblas, name).default, (*tracked(inputs), *options.values()))


@each_routine
def test_vmap_alone_and_over_grad(name):
    routine, (a, *rest) = case(name, batch=(4, 2))
    mapped = 2 if name in ("getrs", "getri") else 1
    dims = (1,) * mapped + (None,) * (1 + len(rest) - mapped)
    assert_close(torch.vmap(routine, dims, 1)(a, *rest), routine(a, *rest))

    def loss(*inputs):
        return first(routine(*inputs)).sin().sum()

    (leaf,) = tracked([a])
    assert_close(
        torch.vmap(torch.func.grad(loss), dims, 1)(a, *rest), torch.autograd.grad(loss(leaf, *rest), leaf)[0]
    )


def test_vmap_over_vectors_and_beside_a_deeper_batch():
    a, b = dominant(2, 3), random(3, 5)
    found = torch.vmap(shoalblas.solve, (None, 1))(a, b)
    assert_close(found, torch.linalg.solve(a, b.expand(2, 3, 5)).permute(2, 0, 1))
    found = torch.vmap(functools.partial(shoalblas.trsm, upper=True, side="right"), (None, 1))(a, b)
    assert_close(found, (b.T @ a.triu().inverse()).transpose(0, 1))


def test_nested_reverse_mode():
    a, b = dominant(3), random(3)

    def hessian(solve):
        return torch.func.jacrev(torch.func.jacrev(lambda a: solve(a, b).square().sum()))(a)

    assert_close(hessian(shoalblas.solve), hessian(lambda a, b: a.inverse() @ b))


class Chain(torch.nn.Module):
    def forward(self, a, b):
        factor, info = shoalblas.potrf(shoalblas.syrk(a, upper=False), upper=False)
        x = shoalblas.potrs(factor, b, upper=False)
        lu, pivots, _ = shoalblas.getrf(a)
        y = shoalblas.getrs(lu, pivots, x + 1) + shoalblas.solve(a, b)
        shoalblas.gemm(a, x.mT.contiguous(), trans_b="T", alpha=0.5, beta=2, out=y)
        return y + shoalblas.trsm(a, b[0, :, 0], upper=True)[..., None] + info[..., None, None]


def plain_chain(a, b):
    x = torch.linalg.solve(a @ a.mT, b)
    y = a @ x / 2 + 2 * torch.linalg.solve(a, x + 1 + b)
    return y + torch.linalg.solve_triangular(a.triu(), b[0, :, :1], upper=True)


def chain_inputs(count=2, n=3):
    return dominant(count, n), random(count, n, 4)


TRACERS = {
    "make_fx": lambda inputs: make_fx(Chain())(*inputs),
    "make_fx, symbolic": lambda inputs: make_fx(Chain(), tracing_mode="symbolic")(*inputs),
    "make_fx, before dispatch": lambda inputs: make_fx(Chain(), pre_dispatch=True)(*inputs),
    "jit.trace": lambda inputs: torch.jit.trace(Chain(), inputs),
    "export": lambda inputs: torch.export.export(Chain(), inputs).module(),
    "export, strict": lambda inputs: torch.export.export(Chain(), inputs, strict=True).module(),
    "compile": lambda _: torch.compile(Chain(), fullgraph=True),
}


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")
@pytest.mark.parametrize("tracer", TRACERS)
def test_a_trace_computes_on_new_inputs(tracer):
    traced, inputs = TRACERS[tracer](chain_inputs()), tracked(chain_inputs())
    found, expected = traced(*inputs), plain_chain(*inputs)
    assert_close(found, expected)
    assert_close(torch.autograd.grad(found.sum(), inputs), torch.autograd.grad(expected.sum(), inputs))


def test_functionalize():
    inputs = chain_inputs()
    assert_close(torch.func.functionalize(Chain())(*inputs), plain_chain(*inputs))


def test_one_compilation_serves_any_sizes():
    compiled = torch.compile(Chain(), fullgraph=True, dynamic=True, backend="aot_eager")
    compiled(*chain_inputs(2, 3))
    with torch.compiler.set_stance("fail_on_recompile"):
        inputs = chain_inputs(5, 6)
        assert_close(compiled(*inputs), plain_chain(*inputs))


def test_a_saved_program_runs_in_a_new_process_and_compile_may_be_the_first_call(tmp_path):
    inputs, saved = chain_inputs(), io.BytesIO()
    torch.export.save(torch.export.export(Chain(), inputs), saved)
    torch.save((saved.getvalue(), inputs, plain_chain(*inputs)), tmp_path / "case")
    program = """
import io, sys, shoalblas, torch
saved, (a, b), expected = torch.load(sys.argv[1])
compiled = torch.compile(lambda a, b: shoalblas.gemm(a, b), fullgraph=True, backend="aot_eager")
torch.testing.assert_close(compiled(a, b), a @ b)
torch.testing.assert_close(torch.export.load(io.BytesIO(saved)).module()(a, b), expected)
"""
    subprocess.run([sys.executable, "-c", program, tmp_path / "case"], check=True)


def test_a_compiled_check_still_raises():
    compiled = torch.compile(lambda a, b: shoalblas.solve(a, b), fullgraph=True, backend="aot_eager")
    with pytest.raises(LinAlgError, match="a is singular"):
        compiled(torch.ones_like(random(2, 2)), random(2))


@each_routine
def test_forward_mode_raises(name):
    routine, (a, *rest) = case(name)
    with forward_ad.dual_level():
        routine(a, *rest)
        with pytest.raises(NotImplementedError, match=f"{name} has no forward-mode"):
            routine(forward_ad.make_dual(a, torch.ones_like(a)), *rest)
    with pytest.raises(NotImplementedError, match=f"{name} has no forward-mode"):
        torch.func.jvp(lambda a: first(routine(a, *rest)), (a,), (torch.ones_like(a),))


def test_forward_mode_around_reverse_mode_raises():
    b = random(3)
    with pytest.raises(NotImplementedError, match="no forward-mode"):
        torch.func.hessian(lambda a: shoalblas.solve(a, b).sum())(dominant(3))


@each_type
@each_routine
def test_out_means_the_same_under_autograd(name, dtype):
    routine, inputs = case(name, dtype)
    beta = {"beta": 2} if name in ("gemv", "gemm", "symm", "hemm", "syrk", "herk") else {}
    plain = torch.rand_like(first(routine(*inputs)))
    watched = plain.clone()
    assert first(routine(*tracked(inputs), **beta, out=watched)) is watched
    assert_close(watched, first(routine(*inputs, **beta, out=plain)))
    assert watched.requires_grad
    with pytest.raises(ShapeError, match="out has shape"):
        routine(*tracked(inputs), out=plain[0])


@pytest.mark.parametrize("kind", [lambda each: each, lambda each: [each], lambda each: Batch([each[:]])])
def test_overwriting_a_saved_tensor_makes_backward_raise(kind):
    (weight,), b = tracked([random(3)]), random(3)
    loss = (weight * b).sum()
    shoalblas.trsm(kind(dominant(3)), kind(b), upper=True, out=kind(b))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_lists_are_refused_by_tracers_and_break_a_compiled_graph():
    a, b = dominant(3), random(3)
    prepared = Batch([a]), Batch([b])
    for solve in (lambda b: shoalblas.solve([a], [b])[0], lambda b: b + shoalblas.solve(*prepared)[0]):
        for trace in (make_fx(solve), functools.partial(torch.jit.trace, solve), torch.vmap(solve)):
            with pytest.raises(TypeError, match="cannot trace or transform"):
                trace(b)
        compiled = torch.compile(solve, backend="eager")
        for _ in range(2):
            b.copy_(random(3))
            assert_close(compiled(b), solve(b))


@pytest.mark.skipif(DEVICE == "cpu", reason="host tensors have no graphs")
def test_cuda_graphs():
    def step(a, b):
        x = shoalblas.potrs(shoalblas.potrf(a, upper=False)[0], b, upper=False)
        return shoalblas.solve(a, x, check=False)

    a, b = dominant(3, 1, 8), random(5, 8, 2)
    step(a, b)
    graph, compiled = torch.cuda.CUDAGraph(), torch.compile(step, fullgraph=True, mode="reduce-overhead")
    with torch.cuda.graph(graph):
        x = step(a, b)
        with pytest.raises(ValueError, match="cannot be captured"):
            shoalblas.solve(a, b)
    for _ in range(4):
        a.copy_(dominant(3, 1, 8)), b.copy_(random(5, 8, 2))
        graph.replay()
        assert_close(x, step(a, b))
        assert_close(compiled(a, b), x)
