"""TileLang's kernels on Vortex against PyTorch on the CPU. Sizes are ragged where they can be."""

import pytest
import tilelang
import tilelang.language as T
import torch
import torch_vortex  # noqa: F401


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def run(program, *inputs):
    kernel = tilelang.compile(program, out_idx=-1, target="vortex")
    output = kernel(*(tensor.to("vortex") for tensor in inputs))
    assert output.device.type == "vortex"
    return output.cpu()


def matmul(m, n, k, dtype, accumulator, transposes_b):
    tile, depth = 64, 32
    b_shape = (n, k) if transposes_b else (k, n)
    b_tile = (tile, depth) if transposes_b else (depth, tile)

    @T.prim_func
    def main(
        A: T.Tensor((m, k), dtype), B: T.Tensor(b_shape, dtype), C: T.Tensor((m, n), accumulator)
    ):
        with T.Kernel(T.ceildiv(n, tile), T.ceildiv(m, tile), threads=128) as (bx, by):
            a = T.alloc_shared((tile, depth), dtype)
            b = T.alloc_shared(b_tile, dtype)
            c = T.alloc_fragment((tile, tile), accumulator)
            T.clear(c)
            for step in T.Pipelined(T.ceildiv(k, depth), num_stages=2):
                T.copy(A[by * tile, step * depth], a)
                if transposes_b:
                    T.copy(B[bx * tile, step * depth], b)
                else:
                    T.copy(B[step * depth, bx * tile], b)
                T.gemm(a, b, c, transpose_B=transposes_b)
            T.copy(c, C[by * tile, bx * tile])

    return main


@pytest.mark.parametrize(
    ("m", "n", "k", "dtype", "accumulator", "transposes_b"),
    [
        (128, 128, 128, "float16", "float32", False),
        (100, 75, 53, "float16", "float32", False),
        (70, 40, 72, "bfloat16", "float32", True),
        (65, 64, 96, "int8", "int32", True),
    ],
)
def test_gemm(m, n, k, dtype, accumulator, transposes_b):
    a = (4 * torch.randn(m, k)).to(getattr(torch, dtype))
    b = (4 * torch.randn(k, n)).to(getattr(torch, dtype))
    program = matmul(m, n, k, dtype, accumulator, transposes_b)
    c = run(program, a, b.T.contiguous() if transposes_b else b)
    torch.testing.assert_close(c.double(), a.double() @ b.double(), rtol=1e-5, atol=1e-3)


def test_reductions_over_a_dynamic_number_of_ragged_rows():
    rows, columns, tile_rows, tile_columns = T.dynamic("rows"), 77, 8, 128

    @T.prim_func
    def log_sum_exp(X: T.Tensor((rows, columns), "float32"), Y: T.Tensor((rows,), "float32")):
        with T.Kernel(T.ceildiv(rows, tile_rows), threads=128) as block:
            x = T.alloc_fragment((tile_rows, tile_columns), "float32")
            top = T.alloc_fragment((tile_rows,), "float32")
            total = T.alloc_fragment((tile_rows,), "float32")
            for i, j in T.Parallel(tile_rows, tile_columns):
                x[i, j] = T.if_then_else(
                    j < columns, X[block * tile_rows + i, j], -T.infinity("float32")
                )
            T.reduce_max(x, top, dim=1)
            for i, j in T.Parallel(tile_rows, tile_columns):
                x[i, j] = T.exp(x[i, j] - top[i])
            T.reduce_sum(x, total, dim=1)
            for i in T.Parallel(tile_rows):
                Y[block * tile_rows + i] = top[i] + T.log(total[i])

    for count in (1, 37):
        x = torch.randn(count, columns)
        torch.testing.assert_close(run(log_sum_exp, x), x.logsumexp(1))


def test_atomics_add_into_the_callers_tensor():
    @tilelang.jit(target="vortex")
    def histogram(n, bins):
        @T.prim_func
        def main(X: T.Tensor((n,), "int32"), Counts: T.Tensor((bins,), "int32")):
            with T.Kernel(T.ceildiv(n, 128), threads=128) as block:
                for i in T.Parallel(128):
                    if block * 128 + i < n:
                        T.atomic_add(Counts[X[block * 128 + i]], 1)

        return main

    x = torch.randint(0, 9, (1001,), dtype=torch.int32)
    counts = torch.zeros(9, dtype=torch.int32, device="vortex")
    histogram(1001, 9)(x.to("vortex"), counts)
    assert counts.tolist() == x.bincount().tolist()
