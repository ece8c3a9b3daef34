"""The devices' random generators.

They are the CPU's algorithm with a state of their own, and numbers are drawn on the host. A seed
therefore gives the same numbers on `vortex` as on the CPU.
"""

import contextlib
import threading
from collections.abc import Iterable, Iterator

import torch

from .runtime import DEVICES, DeviceLike, index_of

_drawing = threading.RLock()

default_generators = tuple(torch.ops.torch_vortex.default_generator(d.index) for d in DEVICES)


def _default(device: DeviceLike = None) -> torch.Generator:
    generator: torch.Generator = default_generators[index_of(device)]
    return generator


@contextlib.contextmanager
def host_generator(generator: torch.Generator | None) -> Iterator[torch.Generator]:
    """Lends a generator's state, or else the default's, to one that the CPU's kernels accept."""
    source = _default() if generator is None else generator
    with _drawing:
        borrower = torch.Generator("cpu")
        borrower.set_state(source.get_state())
        yield borrower
        source.set_state(borrower.get_state())


def manual_seed(seed: int) -> None:
    _default().manual_seed(int(seed))


def seed() -> None:
    _default().seed()


def manual_seed_all(seed: int) -> None:
    for generator in default_generators:
        generator.manual_seed(int(seed))


def seed_all() -> None:
    manual_seed_all(default_generators[0].seed())


def initial_seed() -> int:
    return int(_default().initial_seed())


def get_rng_state(device: DeviceLike = None) -> torch.Tensor:
    return _default(device).get_state()


def set_rng_state(new_state: torch.Tensor, device: DeviceLike = None) -> None:
    _default(device).set_state(new_state)


def get_rng_state_all() -> list[torch.Tensor]:
    return [get_rng_state(device) for device in DEVICES]


def set_rng_state_all(new_states: Iterable[torch.Tensor]) -> None:
    for index, state in enumerate(new_states):
        set_rng_state(state, index)
