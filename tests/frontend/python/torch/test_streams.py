"""Streams, events, pinned memory and the allocator."""

import concurrent.futures
import contextlib
import ctypes

import pytest
import torch
from vxcc import libvortex


@pytest.fixture
def held(kernels_library):
    """A context in which a stream is stuck behind a kernel."""
    hold = libvortex.load_client(kernels_library).hold
    hold.argtypes = [ctypes.c_void_p, ctypes.c_void_p]
    flag = torch.zeros(1, dtype=torch.int32).pin_memory()

    @contextlib.contextmanager
    def holding(stream):
        torch.vortex.synchronize()
        flag.zero_()
        hold(stream.cuda_stream, flag.data_ptr())
        try:
            yield
        finally:
            flag.fill_(1)
            torch.vortex.synchronize()

    return holding


def test_the_current_stream_belongs_to_the_thread():
    stream = torch.vortex.Stream()
    with torch.vortex.stream(stream):
        assert torch.vortex.current_stream() == torch.accelerator.current_stream() == stream
        assert torch.vortex.current_raw_stream() == stream.cuda_stream != 0
        with concurrent.futures.ThreadPoolExecutor() as pool:
            assert pool.submit(torch.vortex.current_raw_stream).result() == 0
    assert torch.vortex.current_stream() == torch.vortex.default_stream()
    assert torch.vortex.ExternalStream(stream.cuda_stream) == stream


def test_events_order_streams(held):
    producer, consumer = torch.vortex.Stream(), torch.vortex.Stream()
    x = torch.zeros(8, device="vortex")
    with held(producer):
        with producer:
            x.fill_(3)
        filled = producer.record_event(torch.vortex.Event())
        consumer.wait_event(filled)
        with consumer:
            y = x * 2
        assert not filled.query() and not consumer.query()
    assert filled.query() and consumer.query() and y.tolist() == [6] * 8


def test_threads_compute_at_once():
    def work(seed):
        with torch.vortex.Stream():
            x = torch.full((50,), float(seed), device="vortex", requires_grad=True)
            for _ in range(20):
                (x * x).sum().backward()
            return x.grad.mean().item()

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [0, 40, 80, 120]


def test_timing():
    start, end = (torch.vortex.Event(enable_timing=True) for _ in range(2))
    start.record()
    torch.ones(1000, device="vortex").exp()
    end.record()
    end.synchronize()
    assert isinstance(end, torch.vortex.Event) and start.elapsed_time(end) > 0


def test_non_blocking_copies_are_queued(held):
    source = torch.arange(100.0).pin_memory()
    result = torch.zeros(100, pin_memory=True)
    assert source.is_pinned() and result.is_pinned() and not torch.zeros(1).is_pinned()
    with held(torch.vortex.current_stream()):
        result.copy_(source.to("vortex", non_blocking=True), non_blocking=True)
        assert not result.any()
    assert torch.equal(result, source)


def test_record_stream_delays_reuse(held):
    side = torch.vortex.Stream()
    x = torch.arange(1000.0).to("vortex")
    with held(side):
        with side:
            y = x.clone()
        x.record_stream(side)
        address = x.data_ptr()
        del x
        assert torch.zeros(1000).to("vortex").data_ptr() != address
    assert torch.equal(y.cpu(), torch.arange(1000.0))


def test_backward_runs_on_the_stream_of_forward():
    streams = []
    with torch.vortex.Stream() as stream:
        x = torch.ones(3, device="vortex", requires_grad=True)
        y = x * 2
        y.register_hook(lambda _: streams.append(torch.vortex.current_stream()))
        loss = y.sum()
    torch.vortex.current_stream().wait_stream(stream)
    loss.backward()
    assert streams == [stream] and x.grad.tolist() == [2, 2, 2]


def test_allocations_are_exact_and_returned():
    torch.vortex.empty_cache()
    torch.vortex.reset_peak_memory_stats()
    before, free = torch.vortex.memory_allocated(), torch.vortex.mem_get_info()[0]
    x = torch.empty(1_000_001, dtype=torch.uint8, device="vortex")
    assert torch.vortex.memory_allocated() == before + x.nbytes
    assert torch.vortex.mem_get_info()[0] <= free - x.nbytes
    del x
    torch.vortex.empty_cache()
    assert torch.vortex.memory_allocated() == before
    assert torch.vortex.max_memory_allocated() == before + 1_000_001
    assert torch.vortex.mem_get_info() == (free, torch.vortex.get_device_properties().total_memory)


def test_out_of_memory_is_recoverable():
    x = torch.ones(3, device="vortex")
    with pytest.raises(
        torch.OutOfMemoryError, match="Tried to allocate 64.00 GiB.*VORTEX_MEMORY_GIB"
    ):
        x.resize_(2**34)
    assert (x + 1).tolist() == [2, 2, 2]
