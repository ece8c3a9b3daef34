"""PyTorch's operators on the device. Importing a module registers its kernels."""

from . import (  # noqa: F401
    attention,
    convolution,
    copying,
    decompositions,
    elementwise,
    indexing,
    layers,
    matrices,
    pooling,
    recurrent,
    reductions,
    sampling,
)
