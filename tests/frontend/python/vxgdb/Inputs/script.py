import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl


@triton.jit
def double(values):
    places = tl.program_id(0) * 128 + tl.arange(0, 128)
    tl.store(values + places, 2 * tl.load(values + places))  # STOP


data = torch.ones(512).to("vortex")
double[(4,)](data)
print(data.cpu().sum().item())
