import os

import pytest

os.environ["TRITON_DEFAULT_BACKEND"] = "vortex"


@pytest.fixture(autouse=True)
def seed_torch():
    import torch

    torch.manual_seed(0)
