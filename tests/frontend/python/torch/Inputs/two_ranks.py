"""One of two ranks under torchrun. Its arguments are the device's name and the backend's."""

import sys

import torch
import torch.distributed as dist

DEVICE, BACKEND = sys.argv[1:]
if DEVICE == "vortex":
    import torch_vortex  # noqa: F401


def train(wrap, rows):
    torch.manual_seed(0)
    layers = torch.nn.Linear(6, 8), torch.nn.Tanh(), torch.nn.Linear(8, 1)
    model = wrap(torch.nn.Sequential(*layers).to(DEVICE))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    losses = []
    for batch in torch.randn(4, 8, 7).to(DEVICE)[:, rows]:
        optimizer.zero_grad()
        loss = torch.nn.functional.mse_loss(model(batch[:, :6]), batch[:, 6:])
        loss.backward()
        optimizer.step()
        losses.append(loss.detach())
    return torch.stack(losses)


torch.vortex.fallback("forbid")
dist.init_process_group(BACKEND)
rank = dist.get_rank()

losses = train(torch.nn.parallel.DistributedDataParallel, slice(rank, None, 2))
dist.all_reduce(losses)
torch.testing.assert_close(losses / 2, train(lambda model: model, slice(None)))

own = torch.full((2,), rank + 1.0, device=DEVICE)
both = [torch.empty_like(own) for _ in range(2)]
dist.all_gather(both, own, async_op=True).wait()
assert [each.tolist() for each in both] == [[1, 1], [2, 2]]
names = [None, None]
dist.all_gather_object(names, f"rank {rank}")
assert names == ["rank 0", "rank 1"]

other = torch.empty_like(own)
for work in [dist.irecv(other, 1 - rank), dist.isend(own, 1 - rank)]:
    work.wait()
assert other.tolist() == [2 - rank] * 2
dist.broadcast(own, 1)
assert own.tolist() == [2, 2]
dist.barrier()
dist.destroy_process_group()
print(f"rank {rank} agrees")
