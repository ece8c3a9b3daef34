"""These tests import nothing of ours: the variable alone must do. They need a process of their own."""

import os
import sys

assert "torch" not in sys.modules, "PyTorch has chosen its device already"
os.environ["VORTEX_AS_CUDA"] = "1"
os.environ["TORCH_VORTEX_FALLBACK"] = "forbid"
