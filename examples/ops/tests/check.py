import sys

import torch

import torch_vortex

torch_vortex.load_operators(sys.argv[1])

x = torch.randn(40, 30)
for view in (lambda t: t, lambda t: t.T[::2]):
    y = torch.ops.vortex.softshrink(view(x.to("vortex")), threshold=0.25)
    torch.testing.assert_close(y.cpu(), torch.nn.functional.softshrink(view(x), 0.25))
print("softshrink agrees with PyTorch")
