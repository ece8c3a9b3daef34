"""PyTorch's operators on the device. Importing a module registers its kernels."""

from . import (  # noqa: F401
    assembling,
    attention,
    convolution,
    copying,
    decompositions,
    elementwise,
    fourier,
    indexing,
    layers,
    losses,
    matrices,
    optimizers,
    pooling,
    recurrent,
    reductions,
    resampling,
    sampling,
    sorting,
)
