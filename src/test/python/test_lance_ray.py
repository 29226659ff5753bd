import importlib
import pickle
import re
import tempfile
from pathlib import Path

import lance
import pytest
from lance_namespace import DeclareTableRequest

from catalogs import by_id, lance_settings, lance_table, rows, served_rows
from places import URL, Place


@pytest.fixture(scope="module")
def ray():
    """A Ray that keeps to the loopback address. It reads these settings when it is imported."""
    # Its sockets' paths must be short.
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        # Without this file it asks the clouds' metadata services where it runs, even with usage reports off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        patch.setenv("HOME", home)
        # On any system, this makes 127.0.0.1 the node's address, so that it looks for no other and listens on no other.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_USAGE_STATS_REPORT_URL", "")
        import ray

        def allow_import():
            """lance-ray 0.5 imports a name that pylance 15 has dropped, and uses it only to build indexes."""
            vars(importlib.import_module("lance.dataset")).setdefault("Index", None)

        assert ray.util.get_node_ip_address() == "127.0.0.1"
        ray.init(
            address="local",
            num_cpus=2,
            num_gpus=0,
            resources={"TPU": 0},
            object_store_memory=100 << 20,
            include_dashboard=False,
            _temp_dir=home,
            runtime_env={"worker_process_setup_hook": allow_import},
        )
        allow_import()
        yield ray
        ray.shutdown()


def found_by(place):
    return {
        "table_id": [place.namespace, "t"],
        "namespace_impl": "rest",
        "namespace_properties": lance_settings(place.key),
    }


def two_blocks(ray):
    return ray.data.from_arrow([rows([0, 1]), rows([2, 3])])


def test_writes_fragments_in_tasks_for_one_commit_and_reads(ray, place):
    import lance_ray

    table = lance_table(place)
    declared = table["namespace_client"].declare_table(DeclareTableRequest(id=table["table_id"]))
    writer = lance_ray.LanceFragmentWriter(
        declared.location, storage_options=declared.storage_options, **found_by(place)
    )
    written = two_blocks(ray).map_batches(writer, batch_size=2, batch_format="pyarrow").take_all()
    dataset = lance.LanceDataset.commit(
        declared.location,
        lance.LanceOperation.Overwrite(rows([]).schema, [pickle.loads(part["fragment"]) for part in written]),
        storage_options=declared.storage_options,
        namespace_client_managed_versioning=True,
        **table,
    )
    assert (dataset.version, len(dataset.get_fragments())) == (1, 2)
    assert served_rows(place) == by_id(rows(range(4)))
    found = lance_ray.read_lance(filter="id > 0", **found_by(place)).take_all()
    assert sorted(found, key=lambda row: row["id"]) == by_id(rows([1, 2, 3]))


def test_the_sink_in_the_docs_creates_appends_and_overwrites_through_the_catalog(ray, capsys, monkeypatch):
    place = Place.create("vended")
    page = Path(__file__).parents[3].joinpath("docs/clients.md").read_text()
    (example,) = [block for block in re.findall(r"(?s)```python\n(.*?)```", page) if "lance_ray" in block]
    monkeypatch.setenv("MONODON_KEY", place.key)
    defined = {"__name__": "example"}
    exec(example.replace("http://127.0.0.1:8181", URL).replace("demo", place.namespace), defined)
    assert re.findall(r"(?m)^# (.*)", example)[0] in capsys.readouterr().out.splitlines()

    def write(ids, mode):
        numbers = rows(ids).select(["id"])
        ray.data.from_arrow(numbers).write_datasink(defined["CatalogSink"](**defined["table"], mode=mode))
        return [row["id"] for row in served_rows(place, "numbers")]

    assert write([1000], "append") == list(range(1001))
    assert write([7], "overwrite") == [7]
    assert lance.dataset(**lance_table(place, "numbers")).version == 3


def test_its_own_commit_is_adopted(ray, local):
    import lance_ray

    lance_ray.write_lance(two_blocks(ray), **found_by(local))
    assert served_rows(local) == by_id(rows(range(4)))


def test_vended_credentials_refuse_its_own_commit(ray):
    """`write_lance` puts its manifest straight into storage, though the catalog says that it manages versions."""
    import lance_ray

    with pytest.raises(OSError, match=r"(?s)\.manifest.*AccessDenied"):
        lance_ray.write_lance(two_blocks(ray), **found_by(Place.create("vended")))
