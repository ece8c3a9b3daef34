import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def empty_kernel_cache(tmp_path_factory):
    os.environ["TILELANG_CACHE_DIR"] = str(tmp_path_factory.mktemp("tilelang"))
