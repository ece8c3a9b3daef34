"""A row-wise softmax in Triton, on Vortex."""

import torch
import torch_vortex  # noqa: F401  (adds the device)
import triton
import triton.language as tl


@triton.jit
def softmax(x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    offsets = tl.program_id(0) * columns + tl.arange(0, BLOCK)
    is_inside = tl.arange(0, BLOCK) < columns
    row = tl.load(x + offsets, mask=is_inside, other=-float("inf"))
    powers = tl.exp(row - tl.max(row))
    tl.store(y + offsets, powers / tl.sum(powers), mask=is_inside)


def main() -> None:
    rows, columns = 16, 300
    x = torch.randn(rows, columns)
    y = torch.empty(rows, columns, device="vortex")
    softmax[(rows,)](x.to("vortex"), y, columns, BLOCK=triton.next_power_of_2(columns))
    torch.testing.assert_close(y.cpu(), x.softmax(dim=1))
    print("The softmax matches the CPU's.")


if __name__ == "__main__":
    main()
