import base64
import hashlib
import os
import time
import zlib

import pyarrow as pa
import pytest
import requests
import s3fs
from pyiceberg.exceptions import BadRequestError, ForbiddenError, NoSuchNamespaceError, SignError
from pyiceberg.table.snapshots import Snapshot
from pyiceberg.transforms import BucketTransform
from pyiceberg.types import DoubleType

from catalogs import OWN_ICEBERG_KEYS, by_id, iceberg_catalog, rows
from places import S3_ENDPOINT, URL, Place, call, new_key

# PyIceberg swaps the signer of a shared file system while other threads and tables use it.
s3fs.S3FileSystem.cachable = False
# Each thread then makes a client of its own, which is slow.
os.environ["PYICEBERG_MAX_WORKERS"] = "1"

SIGNING = {"header.X-Iceberg-Access-Delegation": "remote-signing"}
ACCESS = {
    "local": ("default", {}),
    "vended": ("vended", {}),
    "signed": ("plain", SIGNING),
}


def create(place, settings=None, name="t", **options):
    return iceberg_catalog(place.key, settings).create_table((place.namespace, name), rows([]).schema, **options)


def read(table, **options):
    return by_id(table.refresh().scan(**options).to_arrow())


@pytest.fixture(params=ACCESS)
def table(request):
    root, settings = ACCESS[request.param]
    return create(Place.create(root), settings)


def test_appends_overwrites_and_upserts(table):
    table.append(rows(range(4)))
    assert read(table) == by_id(rows(range(4)))
    table.overwrite(rows([9]), overwrite_filter="id >= 2")
    assert read(table) == by_id(rows([0, 1, 9]))
    result = table.upsert(rows([1, 2], "new"), join_cols=["id"])
    assert (result.rows_updated, result.rows_inserted) == (1, 1)
    table.delete("id = 0")
    assert read(table) == by_id(rows([1, 2], "new")) + by_id(rows([9]))


def test_evolves_schema_and_partitioning(table):
    table.append(rows([1]))
    with table.update_schema() as schema:
        schema.add_column("score", DoubleType()).rename_column("text", "label")
    with table.update_spec() as spec:
        spec.add_identity("label").add_field("id", BucketTransform(2))
    table.append(pa.table({"id": [2, 3], "label": ["a b/é", "c+d"], "score": [0.5, 1.5]}))
    assert read(table) == [
        {"id": 1, "label": "row 1", "score": None},
        {"id": 2, "label": "a b/é", "score": 0.5},
        {"id": 3, "label": "c+d", "score": 1.5},
    ]
    assert sorted(task.file.spec_id for task in table.scan().plan_files()) == [0, 1, 1]


def test_branches_and_tags(table):
    table.append(rows([1]))
    first = table.current_snapshot().snapshot_id
    table.manage_snapshots().create_tag(first, "v1").create_branch(first, "dev").commit()
    table.append(rows([2]), branch="dev")
    table.append(rows([3]))
    for ref, ids in {"v1": [1], "dev": [1, 2], "main": [1, 3]}.items():
        assert read(table, snapshot_id=table.snapshot_by_name(ref).snapshot_id) == by_id(rows(ids))


def test_creates_and_fills_a_table_in_one_commit(table):
    name = (table.name()[0], "staged")
    with table.catalog.create_table_transaction(name, rows([]).schema) as creation:
        creation.append(rows([1]))
        assert not table.catalog.table_exists(name)
    assert read(table.catalog.load_table(name)) == by_id(rows([1]))


@pytest.mark.parametrize("access", ["vended", "signed"])
def test_a_reader_cannot_write_files(access):
    root, settings = ACCESS[access]
    place = Place.create(root)
    create(place, settings).append(rows([1]))
    table = iceberg_catalog(new_key(place.namespace, "read"), settings).load_table((place.namespace, "t"))
    assert read(table) == by_id(rows([1]))
    with pytest.raises((OSError, SignError), match=r"ACCESS_DENIED|403"):
        write_file(table, "data/mine")
    with pytest.raises(ForbiddenError):
        table.transaction().set_properties(a="b").commit_transaction()


def write_file(table, path):
    location = f"{table.location()}/{path}"
    with table.io.new_output(location).create(overwrite=True) as file:
        file.write(b"x")
    return location


@pytest.mark.parametrize("path", ["metadata/unused.avro", "data/a b&é.parquet"])
def test_signs_the_deletion_of_a_file_of_the_table_alone(plain, path):
    table, other = create(plain, SIGNING), create(plain, SIGNING, "other")
    own, foreign = write_file(table, path), write_file(other, path)
    table.io.delete(own)
    assert not table.io.new_input(own).exists()
    with pytest.raises(SignError, match="403"):
        table.io.delete(foreign)
    assert other.io.new_input(foreign).exists()


@pytest.mark.parametrize(
    ("header", "digest"),
    [
        ("x-amz-checksum-crc32", lambda body: zlib.crc32(body).to_bytes(4, "big")),
        ("Content-MD5", lambda body: hashlib.md5(body).digest()),
    ],
)
def test_the_signature_of_a_deletion_fits_no_other_body(plain, header, digest):
    table, other = create(plain, SIGNING), create(plain, SIGNING, "other")
    own, foreign = write_file(table, "a"), write_file(other, "a")

    def deletion(location):
        return (
            '<Delete xmlns="http://s3.amazonaws.com/doc/2006-03-01/">'
            f"<Object><Key>{location.split('/', 3)[3]}</Key></Object><Quiet>true</Quiet></Delete>"
        ).encode()

    asked = {
        "method": "POST",
        "region": "us-east-1",
        "uri": f"{S3_ENDPOINT}/{own.split('/')[2]}?delete",
        "headers": {header: [base64.b64encode(digest(deletion(own))).decode()]},
    }
    signed = call("POST", f"iceberg/{table.config['s3.signer.endpoint']}", asked, plain.key)
    headers = {name.lower(): values[0] for name, values in signed["headers"].items()}
    assert headers["x-amz-content-sha256"] == hashlib.sha256(deletion(own)).hexdigest()
    assert not requests.post(signed["uri"], deletion(foreign), headers=headers, timeout=60).ok
    assert other.io.new_input(foreign).exists()
    assert requests.post(signed["uri"], deletion(own), headers=headers, timeout=60).ok


def test_a_table_cannot_redirect_the_signer(plain):
    create(plain, OWN_ICEBERG_KEYS, properties={"uri": f"{URL}/elsewhere"})
    with pytest.raises(BadRequestError, match="property 'uri'"):
        iceberg_catalog(plain.key, SIGNING).load_table((plain.namespace, "t"))


def test_lists_below_names_that_need_escaping(local):
    catalog = iceberg_catalog(local.key)
    names = ["a b", "a%20b", "a+b", "données", "a/b", "100%"]
    for i, name in enumerate(names):
        catalog.create_namespace((local.namespace, name))
        catalog.create_namespace((local.namespace, name, f"child{i}"))
    for i, name in enumerate(names):
        assert catalog.list_namespaces((local.namespace, name)) == [(local.namespace, name, f"child{i}")]
    # Other clients escape the separator twice too.
    listed = call("GET", f"iceberg/v1/namespaces?parent={local.namespace}%251Fa%252Fb", key=local.key)
    assert listed["namespaces"] == [[local.namespace, "a/b", "child4"]]
    with pytest.raises(NoSuchNamespaceError, match="no such"):
        catalog.list_namespaces((local.namespace, "no such"))


@pytest.mark.parametrize("minutes", [-5, 5])
def test_commits_with_a_wrong_clock(local, monkeypatch, minutes):
    table = create(local)
    start = time.time_ns() // 1_000_000
    table.append(rows([1]))
    with monkeypatch.context() as patch:
        wrong = start + minutes * 60_000
        patch.setattr("pyiceberg.table.update.snapshot.Snapshot", lambda **rest: Snapshot(timestamp_ms=wrong, **rest))
        table.append(rows([2]))
    table.append(rows([3]))
    assert read(table) == by_id(rows([1, 2, 3]))
    times = [start, *(entry.timestamp_ms for entry in table.history()), time.time_ns() // 1_000_000]
    assert times == sorted(times)
    assert times[1:-1] == [snapshot.timestamp_ms for snapshot in table.snapshots()]
