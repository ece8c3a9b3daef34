"""A tiled matrix product in TileLang, on Vortex."""

import tilelang
import tilelang.language as T
import torch
import torch_vortex  # noqa: F401  (adds the device and the target)

SIZE, TILE, DEPTH = 200, 64, 32


@T.prim_func
def gemm(
    A: T.Tensor[(SIZE, SIZE), T.float16],
    B: T.Tensor[(SIZE, SIZE), T.float16],
    C: T.Tensor[(SIZE, SIZE), T.float32],
) -> None:
    with T.Kernel(T.ceildiv(SIZE, TILE), T.ceildiv(SIZE, TILE), threads=128) as (column, row):
        a = T.alloc_shared((TILE, DEPTH), "float16")
        b = T.alloc_shared((DEPTH, TILE), "float16")
        c = T.alloc_fragment((TILE, TILE), "float32")
        T.clear(c)
        for step in T.Pipelined(T.ceildiv(SIZE, DEPTH), num_stages=2):
            T.copy(A[row * TILE, step * DEPTH], a)
            T.copy(B[step * DEPTH, column * TILE], b)
            T.gemm(a, b, c)
        T.copy(c, C[row * TILE, column * TILE])


kernel = tilelang.compile(gemm, out_idx=-1, target="vortex")
a, b = torch.randn(2, SIZE, SIZE, dtype=torch.float16)
c = kernel(a.to("vortex"), b.to("vortex"))
torch.testing.assert_close(c.cpu(), a.float() @ b.float(), rtol=1e-4, atol=1e-4)
print("The product matches the CPU's.")
