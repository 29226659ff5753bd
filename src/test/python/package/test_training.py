import io
import itertools
import os
import random
import socket
import subprocess
import sys
import threading
from contextlib import closing, suppress
from urllib.parse import urlsplit

import numpy as np
import pyarrow as pa
import pytest
import torch
from torch.utils.data import DataLoader
from torchdata.stateful_dataloader import StatefulDataLoader

import monodon
from monodon.torch import EpochDataset, EpochLoader, to_tensors
from places import URL, Place
from tables import create, numbered

ROWS = 1003
pytestmark = pytest.mark.filterwarnings("ignore:This DataLoader will create", "ignore:.*set_vital")


@pytest.fixture(scope="module")
def shared():
    place = Place.create("vended")
    create(place, numbered(0, ROWS))
    return place


def dataset(place, rank=None, world_size=None, url=URL, **fields):
    epochs = monodon.connect(url, place.key).epochs([place.namespace, "t"], **{"version": 1, "batch_size": 50} | fields)
    return EpochDataset(epochs, rank=rank, world_size=world_size)


def ids(batches):
    return [batch["id"].tolist() for batch in batches]


def rows(batches):
    return sorted(itertools.chain(*batches))


def saved(state):
    file = io.BytesIO()
    torch.save(state, file)
    return torch.load(io.BytesIO(file.getvalue()))


@pytest.mark.parametrize("seed", range(6))
def test_ranks_and_workers_get_each_row_once_and_resume_anywhere(shared, seed):
    chance = random.Random(seed)
    ranks, workers, size = chance.randint(1, 3), seed % 4, chance.choice([1, 7, 50, 167, 2000]) + 20
    seen = []
    for rank in range(ranks):

        def loader(rank=rank):
            return EpochLoader(dataset(shared, rank, ranks, batch_size=size, seed=seed), num_workers=workers)

        first, whole, states = loader(), [], []
        for batch in first:
            whole.append(batch["id"].tolist())
            states.append(first.state_dict())
        assert len(first) == len(whole)
        seen += whole
        stop = chance.randrange(len(whole))
        second = loader()
        second.load_state_dict(saved(states[stop]))
        assert ids(second) == whole[stop + 1 :]
        assert second.state_dict() == first.state_dict()
    assert rows(seen) == list(range(ROWS))


@pytest.mark.parametrize("options", [{}, {"num_workers": 2, "persistent_workers": True}])
def test_each_pass_is_a_new_epoch(shared, options):
    loader = EpochLoader(dataset(shared), **options)
    first, between, second = ids(loader), loader.state_dict(), ids(loader)
    assert first != second
    assert rows(first) == rows(second)
    loader.load_state_dict(between)
    assert ids(loader) == second
    loader.dataset.set_epoch(0)
    assert ids(loader) == first


@pytest.mark.parametrize("options", [{}, {"num_workers": 2}, {"num_workers": 2, "persistent_workers": True}])
def test_a_pass_that_is_left_early_is_taken_up_again(shared, options):
    loader = EpochLoader(dataset(shared), **options)
    pieces = ids(itertools.islice(loader, 3)) + ids(itertools.islice(loader, 2)) + ids(loader)
    assert pieces == ids(EpochLoader(dataset(shared), **options))


def test_a_plain_loader_gives_the_same_batches_but_refuses_a_state_that_it_cannot_know(shared):
    data = dataset(shared)
    data.set_epoch(3)
    batches = ids(DataLoader(data, batch_size=None, num_workers=1, multiprocessing_context="spawn"))
    with pytest.raises(RuntimeError, match="EpochLoader"):
        data.state_dict()
    assert ids(itertools.islice(DataLoader(data, batch_size=None), 4)) == batches[:4]
    resumed = dataset(shared)
    resumed.load_state_dict(data.state_dict())
    resumed.set_epoch(3)
    assert ids(resumed) == batches[4:]


def test_a_stateful_loader_resumes(shared):
    first, second = (StatefulDataLoader(dataset(shared), batch_size=None, num_workers=2) for _ in range(2))
    first.dataset.set_epoch(2)
    batches = iter(first)
    head, state, tail = ids(itertools.islice(batches, 5)), first.state_dict(), ids(batches)
    second.load_state_dict(state)
    assert ids(second) == tail
    assert rows(head + tail) == list(range(ROWS))


def test_a_state_is_refused_by_a_dataset_of_another_order(shared):
    loader = EpochLoader(dataset(shared))
    next(iter(loader))
    for name, other in {"seed": dataset(shared, seed=1), "world_size": dataset(shared, 0, 2)}.items():
        with pytest.raises(ValueError, match=name):
            other.load_state_dict(loader.state_dict())
    other = EpochLoader(dataset(shared), num_workers=2)
    other.load_state_dict(loader.state_dict())
    with pytest.raises(ValueError, match="workers"):
        next(iter(other))


def test_ranks_come_from_torch_distributed(shared, tmp_path):
    script = f"""
import sys, monodon, torch.distributed
from monodon.torch import EpochDataset
torch.distributed.init_process_group("gloo", "file://{tmp_path}/ranks", rank=int(sys.argv[1]), world_size=2)
epochs = monodon.connect().epochs("{shared.namespace}.t", version=1)
open("{tmp_path}/" + sys.argv[1], "w").write(" ".join(str(int(id)) for b in EpochDataset(epochs) for id in b["id"]))
torch.distributed.barrier()
"""
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    ranks = [subprocess.Popen([sys.executable, "-c", script, rank], env=environment) for rank in "01"]
    assert [rank.wait() for rank in ranks] == [0, 0]
    assert rows(map(int, (tmp_path / rank).read_text().split()) for rank in "01") == list(range(ROWS))


def test_a_tag_that_moves_does_not_change_a_run(local):
    table = create(local, numbered(0, 10))
    table.tags.create("best", 1)
    data = dataset(local, version=None, tag="best")
    table.tags.update("best", table.add(numbered(10, 20)).version)
    assert rows(ids(data)) == list(range(10))


def test_a_stream_that_breaks_goes_on_from_the_same_batch(shared):
    cuts = []

    def relay(source, target, most):
        with suppress(OSError), source, target:
            while most > 0 and (chunk := source.recv(min(most, 4096))):
                target.sendall(chunk)
                most -= len(chunk)
            cuts.append(most == 0)
            target.shutdown(socket.SHUT_RDWR)

    def serve(listener):
        with suppress(OSError):
            while True:
                client, server = listener.accept()[0], socket.create_connection(("127.0.0.1", urlsplit(URL).port))
                threading.Thread(target=relay, args=(client.dup(), server.dup(), 1 << 30), daemon=True).start()
                threading.Thread(target=relay, args=(server, client, 9000), daemon=True).start()

    with closing(socket.create_server(("127.0.0.1", 0))) as listener:
        threading.Thread(target=serve, args=(listener,), daemon=True).start()
        assert ids(dataset(shared, url=f"http://127.0.0.1:{listener.getsockname()[1]}")) == ids(dataset(shared))
    assert sum(cuts) >= 3


def test_columns_become_tensors_or_lists():
    grids = np.arange(18, dtype=np.uint8).reshape(3, 2, 3)
    batch = numbered(0, 3).to_batches()[0]
    batch = batch.append_column("grid", pa.FixedShapeTensorArray.from_numpy_ndarray(grids))
    batch = batch.append_column("flag", pa.array([True, False, True])).append_column(
        "bytes", pa.array([b"a", None, b"c"])
    )
    converted = to_tensors(batch.slice(1))
    assert converted["vector"].tolist() == [[1, -1], [2, -2]]
    assert converted["grid"].tolist() == grids[1:].tolist()
    assert (converted["flag"].tolist(), converted["bytes"]) == ([False, True], [None, b"c"])
    for column in (pa.array([1, None]), pa.array([[1.0], None], pa.list_(pa.float32(), 1))):
        with pytest.raises(ValueError, match="'label' has nulls"):
            to_tensors(pa.record_batch({"label": column}))


def test_large_values_arrive_whole_in_every_epoch(place):
    """They fill many pieces of a reply, and memory that both sides use again."""
    chance = random.Random(1)
    files = [chance.randbytes(chance.randrange(60_000)) for _ in range(600)]
    images = pa.table({"id": range(600), "image": [{"bytes": file} for file in files], "file": files})
    version = create(place, images[:250]).add(images[250:]).version
    epochs = monodon.connect(URL, place.key).epochs([place.namespace, "t"], version=version, batch_size=30)
    for epoch in range(2):
        assert pa.Table.from_batches(list(epochs.batches(epoch))).sort_by("id").equals(images)
