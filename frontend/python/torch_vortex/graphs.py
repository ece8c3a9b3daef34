"""CUDA graphs: captures the work of a stream, and replays it.

Some kernels take numbers from the host. A graph has its own copy of each such constant, and draws
new random numbers before each replay.
"""

import contextlib
import ctypes
import dataclasses
import itertools
import weakref
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from vxcc import libvortex

from .runtime import check, cuda, current, current_raw_stream, native
from .streams import Stream, default_stream, stream

Pool = tuple[int, int]

_pool_numbers = itertools.count(1)


@dataclasses.dataclass
class _Inputs:
    """Tensors that a graph reads, and that the host fills."""

    constants: list[Tensor] = dataclasses.field(default_factory=list)
    draws: list[tuple[Tensor, Callable[[], Tensor]]] = dataclasses.field(default_factory=list)


#: As on a GPU, a process has one capture at a time.
_capture: _Inputs | None = None


def is_capturing() -> bool:
    """Whether the current stream is captured. It opens no device, and is quick when none is."""
    if _capture is None:
        return False
    status = ctypes.c_int()
    check(cuda.cudaStreamIsCapturing(current_raw_stream(), status))
    return bool(status)


def keep_constant(source: Tensor) -> Tensor:
    """A copy on the device, made now, that lasts as long as the graph under capture."""
    assert _capture is not None
    with stream(default_stream()):
        _capture.constants.append(source.to(current()))
    return _capture.constants[-1]


def drawn(like: Tensor, draw: Callable[[], Tensor]) -> Tensor:
    """What `draw` gives; or under capture, a tensor that it fills before each replay."""
    if _capture is None or not is_capturing():
        return draw()
    with stream(default_stream()):
        numbers = torch.empty_like(like)
        torch.accelerator.current_stream().synchronize()
    _capture.draws.append((numbers, draw))
    return numbers


def graph_pool_handle() -> Pool:
    """Graphs share no memory here, so a pool is only a name."""
    return 0, next(_pool_numbers)


def _destroy(executable: ctypes.c_void_p, memory: int, inputs: _Inputs) -> None:
    """Holds the inputs until the last replay has finished."""
    if executable:
        cuda.cudaGraphExecDestroy(executable)
    native.torchVortexDropGraphMemory(ctypes.c_void_p(memory))


class CUDAGraph:
    def __init__(self, keep_graph: bool = False) -> None:
        self._executable = ctypes.c_void_p()
        self._inputs = _Inputs()
        self._pool = graph_pool_handle()
        self._release: Callable[[], object] = lambda: None

    def capture_begin(self, pool: Pool | None = None, **options: Any) -> None:
        global _capture
        if self._executable or _capture is not None:
            raise RuntimeError("This graph has been captured already, or another is being captured")
        if current_raw_stream() == 0:
            raise RuntimeError("CUDA graphs must be captured on a non-default stream")
        self._pool = pool or self._pool
        # The allocator calls cudaMalloc meanwhile.
        check(
            cuda.cudaStreamBeginCapture(
                current_raw_stream(), libvortex.cudaStreamCaptureModeRelaxed
            )
        )
        native.torchVortexBeginGraphMemory()
        _capture = self._inputs

    def capture_end(self) -> None:
        global _capture
        if _capture is not self._inputs:
            raise RuntimeError("This graph is not being captured")
        captured = ctypes.c_void_p()
        status = cuda.cudaStreamEndCapture(current_raw_stream(), captured)
        _capture = None
        self._executable = ctypes.c_void_p()
        memory = native.torchVortexEndGraphMemory()
        self._release = weakref.finalize(self, _destroy, self._executable, memory, self._inputs)
        if not status:
            status = cuda.cudaGraphInstantiate(self._executable, captured, 0)
            cuda.cudaGraphDestroy(captured)
        check(status)

    def instantiate(self) -> None:
        """capture_end has done it."""

    def replay(self) -> None:
        if not self._executable:
            raise RuntimeError("Called CUDAGraph::replay without a preceding successful capture")
        for numbers, draw in self._inputs.draws:
            numbers.copy_(draw())
        check(cuda.cudaGraphLaunch(self._executable, current_raw_stream()))

    def reset(self) -> None:
        self._release()
        self._executable, self._inputs = ctypes.c_void_p(), _Inputs()

    def pool(self) -> Pool:
        return self._pool

    def register_generator_state(self, generator: torch.Generator) -> None:
        """Every generator advances with the replays anyway."""


class graph:
    """A context whose work goes into the graph, and does not run."""

    default_capture_stream: Stream | None = None

    def __init__(
        self,
        cuda_graph: CUDAGraph,
        pool: Pool | None = None,
        stream: Stream | None = None,
        **options: Any,
    ) -> None:
        self.cuda_graph, self.pool = cuda_graph, pool
        graph.default_capture_stream = graph.default_capture_stream or Stream()
        self.capture_stream = stream or graph.default_capture_stream

    def __enter__(self) -> None:
        torch.accelerator.synchronize()
        with contextlib.ExitStack() as steps:
            steps.enter_context(stream(self.capture_stream))
            self.cuda_graph.capture_begin(self.pool)
            steps.callback(self.cuda_graph.capture_end)
            self._ending = steps.pop_all()

    def __exit__(self, *exception: object) -> None:
        self._ending.close()
