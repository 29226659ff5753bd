"""Trains a small model on Fashion-MNIST (Zalando Research) from a release. Kill it and run it again, and it resumes.

Each line has a checksum of the ids of all batches so far, which is the same however often the run was stopped.
"""

import argparse
import gzip
import os
import subprocess
import zlib
from pathlib import Path

import lancedb
import numpy as np
import pyarrow as pa
import torch

import monodon
from monodon.torch import EpochDataset, EpochLoader

EPOCHS = 2
STEPS_BETWEEN_CHECKPOINTS = 100
PIXELS = 28 * 28


def read_images(folder: Path, part: str) -> pa.Table:
    pixels = np.frombuffer(gzip.decompress((folder / f"{part}-images-idx3-ubyte.gz").read_bytes()), np.uint8, offset=16)
    labels = np.frombuffer(gzip.decompress((folder / f"{part}-labels-idx1-ubyte.gz").read_bytes()), np.uint8, offset=8)
    images = pa.FixedSizeListArray.from_arrays(pixels, PIXELS)
    return pa.table({"id": np.arange(len(labels)), "pixels": images, "label": labels.astype(np.int64)})


def publish(client: monodon.Client, namespace: str, release: str) -> None:
    """Writes the two tables and pins them, unless the release exists."""
    if any(known.name == release for known in client.releases()):
        return
    finder = Path(__file__).parents[2] / "scripts/find-fashion-mnist"
    folder = Path(subprocess.check_output(finder, text=True).strip())
    url = os.environ.get("MONODON_URL", "http://127.0.0.1:8181")
    db = lancedb.connect(f"db://{namespace}", host_override=url, api_key=os.environ["MONODON_KEY"])
    for name, part in {"train": "train", "test": "t10k"}.items():
        db.create_table(name, read_images(folder, part), mode="overwrite")
    client.create_release(release, [f"{namespace}.train", f"{namespace}.test"])


def train(model: torch.nn.Module, loader: EpochLoader, checkpoint: Path) -> None:
    optimizer = torch.optim.Adam(model.parameters())
    parts: dict[str, torch.nn.Module | torch.optim.Optimizer | EpochLoader] = {
        "model": model,
        "optimizer": optimizer,
        "loader": loader,
    }
    step = checksum = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        step, checksum = saved["step"], saved["checksum"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    for epoch in range(loader.dataset.epoch, EPOCHS):
        for batch in loader:
            loss = torch.nn.functional.cross_entropy(model(batch["pixels"] / 255), batch["label"])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            step, checksum = step + 1, zlib.crc32(batch["id"].numpy().tobytes(), checksum)
            if step % STEPS_BETWEEN_CHECKPOINTS == 0:
                state = {name: part.state_dict() for name, part in parts.items()}
                # A kill while it is written must leave the last one whole.
                torch.save(state | {"step": step, "checksum": checksum}, f"{checkpoint}.new")
                os.replace(f"{checkpoint}.new", checkpoint)
                print(f"epoch {epoch} step {step}: loss {loss.item():.4f}, batches {checksum:08x}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--namespace", default="fashion")
    parser.add_argument("--release", default="fashion-1")
    parser.add_argument("--checkpoint", type=Path, default=Path("fashion.pt"))
    options = parser.parse_args()

    client = monodon.connect()
    publish(client, options.namespace, options.release)

    # One thread adds in one order, so that the losses repeat too.
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(PIXELS, 128), torch.nn.ReLU(), torch.nn.Linear(128, 10))
    epochs = client.epochs(f"{options.namespace}.train", tag=options.release, seed=1, batch_size=128)
    train(model, EpochLoader(EpochDataset(epochs), num_workers=2), options.checkpoint)

    tests = EpochDataset(client.epochs(f"{options.namespace}.test", tag=options.release))
    right = torch.cat([model(batch["pixels"] / 255).argmax(1) == batch["label"] for batch in tests])
    print(f"accuracy {right.float().mean():.4f}")


if __name__ == "__main__":
    main()
