"""A place as PyIceberg and Lance's native client reach it, and rows to put there."""

import os
from collections.abc import Iterable

import pyarrow as pa

from places import S3_ACCESS_KEY, S3_ENDPOINT, S3_SECRET_KEY, URL, Place

# A client that misses what the server vends is then refused by our S3 service, and looks for no other.
os.environ.update(
    AWS_ACCESS_KEY_ID="unknown",
    AWS_SECRET_ACCESS_KEY="unknown",
    AWS_ENDPOINT_URL=S3_ENDPOINT,
    AWS_REGION="us-east-1",
)
# Ceph 16 does not take the checksums that PyArrow sends after a body.
os.environ["AWS_REQUEST_CHECKSUM_CALCULATION"] = "when_required"

OWN_ICEBERG_KEYS = {"s3.access-key-id": S3_ACCESS_KEY, "s3.secret-access-key": S3_SECRET_KEY}
OWN_LANCE_KEYS = {"aws_access_key_id": S3_ACCESS_KEY, "aws_secret_access_key": S3_SECRET_KEY}


def rows(ids: Iterable[int], word: str = "row") -> pa.Table:
    ids = list(ids)
    return pa.table({"id": pa.array(ids, pa.int64()), "text": pa.array([f"{word} {i}" for i in ids], pa.string())})


def by_id(table: pa.Table) -> list[dict]:
    return table.sort_by("id").to_pylist()


def iceberg_catalog(key: str, settings: dict[str, str] | None = None):
    from pyiceberg.catalog.rest import RestCatalog

    return RestCatalog("monodon", uri=f"{URL}/iceberg", token=key, **(settings or {}))


def lance_settings(key: str) -> dict[str, str]:
    return {"uri": URL, "header.x-api-key": key}


def lance_catalog(key: str):
    import lance_namespace

    return lance_namespace.connect("rest", lance_settings(key))


def lance_table(place: Place, name: str = "t") -> dict:
    """The arguments by which pylance finds a table."""
    return {"namespace_client": lance_catalog(place.key), "table_id": [place.namespace, name]}


def served_rows(place: Place, name: str = "t") -> list[dict]:
    """A Lance table as the server's own engine reads it."""
    import requests

    reply = requests.post(
        f"{URL}/v1/table/{place.namespace}${name}/query",
        json={"k": 100_000},
        headers={"x-api-key": place.key},
        timeout=120,
    )
    assert reply.ok, reply.text
    return by_id(pa.ipc.open_file(reply.content).read_all())
