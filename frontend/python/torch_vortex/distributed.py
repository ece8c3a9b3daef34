"""torch.distributed for device tensors: gloo runs each collective on copies in the host's memory.

A collective has finished when its call returns. A send or a receive has not, since two ranks may
both begin with a receive.
"""

import functools
import inspect
import threading
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

import torch
import torch.distributed as dist
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only

from .runtime import DEVICE_TYPE, DISPATCH_KEY, IS_CUDA

# Each writes its first argument, and no other.
_COLLECTIVES = """
    _allgather_base_ _reduce_scatter_base_ allgather_ allgather_coalesced_
    allgather_into_tensor_coalesced_ allreduce_ allreduce_coalesced_ alltoall_ alltoall_base_
    barrier broadcast_ gather_ gather_into_tensor_ reduce_ reduce_scatter_
    reduce_scatter_tensor_coalesced_ scatter_
"""

_library = torch.library.Library("c10d", "IMPL", DISPATCH_KEY)


def _on_host(arguments: Any) -> Any:
    return tree_map_only(Tensor, lambda tensor: tensor.detach().cpu(), arguments)


def _finish(work: Any, outputs: Any, copies: Any, done: torch.futures.Future[Any]) -> None:
    dist.Work.unbox(work).wait()
    for output, copy in zip(tree_leaves(outputs), tree_leaves(copies), strict=True):
        output.detach().copy_(copy)
    done.set_result(tree_leaves(outputs))


def _work_for(done: torch.futures.Future[Any]) -> Any:
    return torch._C._distributed_c10d._create_work_from_future(done).boxed()


def _collective(op: torch._ops.OpOverload, outputs: Any, *others: Any) -> Any:
    copies = _on_host(outputs)
    results = op(copies, *_on_host(others))
    has_outputs = isinstance(results, tuple)
    done: torch.futures.Future[Any] = torch.futures.Future()
    _finish(results[-1] if has_outputs else results, outputs, copies, done)
    return (outputs, _work_for(done)) if has_outputs else _work_for(done)


def _send(*arguments: Any) -> Any:
    return torch.ops.c10d.send(*_on_host(arguments))


def _receive(outputs: list[Tensor], *others: Any) -> Any:
    copies = _on_host(outputs)
    work = torch.ops.c10d.recv_(copies, *others)
    done: torch.futures.Future[Any] = torch.futures.Future()

    def finish() -> None:
        try:
            _finish(work, outputs, copies, done)
        except RuntimeError as error:
            done.set_exception(error)

    threading.Thread(target=finish, name="vortex-receive", daemon=True).start()
    return _work_for(done)


def _refuse_any_source(*arguments: Any) -> NoReturn:
    raise NotImplementedError("recv needs `src` for a Vortex tensor. A CPU tensor does without")


def _with_gloo(make_group: Callable[..., Any], default: str | None) -> Callable[..., Any]:
    signature = inspect.signature(make_group)

    @functools.wraps(make_group)
    def make_with_gloo(*args: Any, **kwargs: Any) -> Any:
        call = signature.bind(*args, **kwargs)
        backend = call.arguments.get("backend") or default
        if backend and ("gloo" in backend.lower() or (IS_CUDA and "nccl" in backend.lower())):
            call.arguments["backend"] = "gloo"
        return make_group(*call.args, **call.kwargs)

    return make_with_gloo


def install() -> None:
    if not dist.is_available():
        return
    kernels: dict[str, Callable[..., Any]] = {
        "send": _send,
        "recv_": _receive,
        "recv_any_source_": _refuse_any_source,
    }
    for name in _COLLECTIVES.split():
        if hasattr(torch.ops.c10d, name):
            kernels[name] = functools.partial(_collective, getattr(torch.ops.c10d, name).default)
    with warnings.catch_warnings():
        # PyTorch's own kernels would hand the device's addresses to gloo.
        warnings.simplefilter("ignore")
        for name, kernel in kernels.items():
            _library.impl(name, kernel)

    dist.Backend.default_device_backend_map[DEVICE_TYPE] = "gloo"
    for name, default in {"init_process_group": "gloo", "new_group": None}.items():
        make_group = _with_gloo(getattr(dist, name), default)
        for module in (dist, dist.distributed_c10d):
            setattr(module, name, make_group)
    if IS_CUDA:
        # DistributedDataParallel's statistics would want a timer from PyTorch's CUDA library.
        dist.Logger.set_runtime_stats_and_log = lambda logger: None
    else:
        dist.Backend.backend_capability["gloo"].append(DEVICE_TYPE)
