"""Layer norm as an autograd function. Its backward pass sums under a spin lock and with atomics."""

import pytest
import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl

EPSILON = 1e-5


@triton.jit
def normalize(X, Y, Weight, Bias, Mean, Scale, columns, epsilon, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    column = tl.arange(0, BLOCK)
    inside = column < columns
    x = tl.load(X + row * columns + column, inside, other=0.0)
    mean = tl.sum(x) / columns
    centred = tl.where(inside, x - mean, 0.0)
    scale = tl.rsqrt(tl.sum(centred * centred) / columns + epsilon)
    y = centred * scale * tl.load(Weight + column, inside) + tl.load(Bias + column, inside)
    tl.store(Y + row * columns + column, y, inside)
    tl.store(Mean + row, mean)
    tl.store(Scale + row, scale)


@triton.jit
def differentiate(
    DY, X, Weight, Mean, Scale, DX, DWeight, DBias, Lock, columns, BLOCK: tl.constexpr
):
    row = tl.program_id(0)
    column = tl.arange(0, BLOCK)
    inside = column < columns
    dy = tl.load(DY + row * columns + column, inside, other=0.0)
    scale = tl.load(Scale + row)
    normal = (tl.load(X + row * columns + column, inside, other=0.0) - tl.load(Mean + row)) * scale
    weighted = dy * tl.load(Weight + column, inside, other=0.0)
    correction = (normal * tl.sum(normal * weighted) + tl.sum(weighted)) / columns
    tl.store(DX + row * columns + column, (weighted - correction) * scale, inside)

    tl.atomic_add(DBias + column, dy, inside)
    while tl.atomic_cas(Lock, 0, 1) == 1:
        pass
    tl.store(DWeight + column, tl.load(DWeight + column, inside) + dy * normal, inside)
    tl.debug_barrier()
    tl.atomic_xchg(Lock, 0)


class LayerNorm(torch.autograd.Function):
    @staticmethod
    def forward(context, x, weight, bias):
        rows, columns = x.shape
        y, mean, scale = torch.empty_like(x), x.new_empty(rows), x.new_empty(rows)
        block = triton.next_power_of_2(columns)
        normalize[(rows,)](x, y, weight, bias, mean, scale, columns, EPSILON, block)
        context.save_for_backward(x, weight, mean, scale)
        return y

    @staticmethod
    def backward(context, dy):
        x, weight, _, _ = context.saved_tensors
        rows, columns = x.shape
        gradients = torch.empty_like(x), torch.zeros_like(weight), torch.zeros_like(weight)
        lock = torch.zeros(1, dtype=torch.int32, device=x.device)
        block = triton.next_power_of_2(columns)
        differentiate[(rows,)](dy, *context.saved_tensors, *gradients, lock, columns, block)
        return gradients


@pytest.mark.parametrize(("rows", "columns"), [(3, 5), (151, 333), (32, 1024)])
def test_forward_and_backward(rows, columns):
    inputs = [torch.randn(shape).requires_grad_() for shape in [(rows, columns), columns, columns]]
    dy = torch.randn(rows, columns)
    expected = torch.nn.functional.layer_norm(inputs[0], [columns], *inputs[1:], EPSILON)
    expected.backward(dy)

    copies = [tensor.detach().to("vortex").requires_grad_() for tensor in inputs]
    y = LayerNorm.apply(*copies)
    y.backward(dy.to("vortex"))
    torch.testing.assert_close(y.cpu(), expected)
    for copy, original in zip(copies, inputs, strict=True):
        torch.testing.assert_close(copy.grad.cpu(), original.grad, atol=1e-4, rtol=1e-4)
