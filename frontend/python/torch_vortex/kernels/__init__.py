"""PyTorch's operators on the device. Importing a module registers its kernels."""

from . import copying, sampling  # noqa: F401
from ..dispatch import register_fallback

register_fallback("convolution")
register_fallback("convolution_backward")
