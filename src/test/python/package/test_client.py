import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from lancedb.index import FTS

import monodon
from places import URL, call, new_key
from tables import create, numbered


@pytest.fixture
def client(local):
    return monodon.connect(URL, local.key)


def ids(rows):
    return rows["id"].to_pylist()


def test_searches_by_each_kind(place):
    table = create(place, numbered(0, 100))
    table.create_index("text", config=FTS())
    client, name = monodon.connect(URL, place.key), f"{place.namespace}.t"
    for job in client.jobs(name):
        job.wait(progress=False)

    assert ids(client.search(name, filter="id > 96", order_by={"id": "descending"})) == [99, 98, 97]
    assert ids(client.search(name, text="w7")) == [7]
    assert ids(client.search(name, like="id = 0", limit=2)) == [1, 2]
    assert ids(client.search(name, text="odd", vector=[4.1, -4.1], limit=2, fusion="weighted")) == [5, 3]
    for vector in ([7, -7], np.float32([7, -7]), [np.float32(7), -7], torch.tensor([7, -7]), numbered(7, 8)[1][0]):
        found = client.search(name, vector=vector, columns="id", limit=1)
        assert found.to_pylist() == [{"id": 7, "_distance": 0}]


def test_pages_of_one_version_repeat_no_row(local, client):
    table, name = create(local, numbered(0, 5)), [local.namespace, "t"]
    first = client.search(name, limit=3)
    table.delete("id = 0")
    second = client.search(name, offset=3, version=int(first.schema.metadata[b"version"]))
    assert ids(first) + ids(second) == [0, 1, 2, 3, 4]


def test_a_name_with_dots_stays_one_name(local, client):
    create(local, numbered(0, 1), "v1.2")
    assert ids(client.search([local.namespace, "v1.2"])) == [0]
    with pytest.raises(monodon.MonodonError) as refusal:
        client.search([local.namespace, "a`/../b?c"])
    assert refusal.value.code in ("table_not_found", "invalid_input")
    assert "b?c" in str(refusal.value)


def test_errors_name_their_cause(local, client):
    create(local, numbered(0, 1))
    name = f"{local.namespace}.t"
    with pytest.raises(monodon.MonodonError, match="nope"):
        client.search(name, filter="nope = 1")
    with pytest.raises(TypeError, match="about"):
        client.search(name, vector="a whale")
    for key, code in {"wrong": "unauthenticated", new_key(local.namespace, "describe"): "forbidden"}.items():
        with pytest.raises(monodon.MonodonError) as refusal:
            monodon.connect(URL, key).search(name)
        assert refusal.value.code == code
    with pytest.raises(ValueError, match="http://"):
        monodon.connect("db://demo", "key")
    assert local.key not in repr(vars(client))


def test_waits_for_a_job_with_a_progress_bar(local, client, capsys):
    table, name = create(local, numbered(0, 10)), f"{local.namespace}.t"
    table.add(numbered(10, 20))
    job = client.maintain(name, "compact").wait(timeout=60)
    assert (job.state, job.table) == ("done", name)
    assert f"maintain {name}: 100%" in capsys.readouterr().err
    assert client.job(job.id) == job
    assert job.id in [each.id for each in client.jobs(local.namespace, "done")]
    assert client.check(name, deep=True).wait(progress=False).result is not None


def test_a_job_that_fails_raises_its_cause(local, client):
    create(local, numbered(0, 10))
    folder = call("POST", f"v1/table/{local.namespace}$t/describe", {})["location"].removeprefix("file://")
    for file in Path(folder, "data").iterdir():
        file.write_bytes(bytes(file.stat().st_size))
    job = call("POST", f"api/v1/entries/{local.namespace}.t/erase", {"filter": "id = 1"})
    with pytest.raises(monodon.JobError, match=r"\.lance"):
        client.job(job["id"]).wait(timeout=60, progress=False)


def test_releases_pin_versions(local, client):
    table, name, release = create(local, numbered(0, 2)), f"{local.namespace}.t", local.namespace
    made = client.create_release(release, [name], note="first")
    table.add(numbered(2, 4))
    assert (made.note, made.complete, made.tables[name].version) == ("first", True, 1)
    assert client.create_release(f"{release}-2", {name: 1}).tables == made.tables
    assert client.release(release) == made
    assert ids(client.search(name, tag=release)) == [0, 1]
    client.delete_release(f"{release}-2")
    assert list(client.releases(name)) == [made]


def test_installs_from_a_wheel_and_from_git(tmp_path):
    def run(*words):
        return subprocess.run(words, check=True, cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout

    shutil.copytree("clients/python", tmp_path / "repository/clients/python")
    git = ["git", "-C", "repository", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Add the package"]):
        run(*git, *words)
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    options = ["--no-deps", "--no-index", "--no-build-isolation"]
    run(*pip, "wheel", *options, "./repository/clients/python")
    sources = [next(tmp_path.glob("*.whl")), f"git+file://{tmp_path}/repository#subdirectory=clients/python"]
    for number, source in enumerate(sources):
        target = tmp_path / f"site{number}"
        run(*pip, "install", *options, "--target", target, source)
        assert (target / "monodon/py.typed").exists()
        script = f"import sys; sys.path.insert(0, {str(target)!r}); import monodon; print(monodon.__file__)"
        assert run(sys.executable, "-c", f"{script}; assert 'torch' not in sys.modules").startswith(str(target))
