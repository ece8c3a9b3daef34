import sys

import torch
import torch_vortex

torch_vortex.load_operators(sys.argv[1])

x = torch.randn(40, 30)
wanted = torch.nn.functional.softshrink(x, 0.25)
x = x.to("vortex")
torch.testing.assert_close(torch.ops.vortex.softshrink(x, threshold=0.25).cpu(), wanted)
torch.testing.assert_close(torch.ops.vortex.softshrink(x.T, threshold=0.25).cpu(), wanted.T)
print("softshrink agrees with PyTorch")
