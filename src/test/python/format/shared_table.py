"""A Lance table that the server and pylance both read and write. What looks at its files needs local disk."""

import struct
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlparse

import lance
import pyarrow as pa
import requests

from catalogs import lance_table
from places import ADMIN_KEY, URL, Place, call

READER_FLAGS, WRITER_FLAGS = 9, 10


class RefusedError(Exception):
    pass


class SharedTable:
    def __init__(self, place: Place, name: str, location: str):
        self.place = place
        self.name = name
        self.folder = Path(urlparse(location).path)

    @staticmethod
    def create(place: Place, rows: pa.Table, **options: Any) -> "SharedTable":
        """Written by pylance. The server maintains it only when asked."""
        call("PUT", f"api/v1/entries/{place.namespace}/policy", {"enabled": False})
        if place.root == "default":
            location = call("POST", f"v1/table/{place.namespace}$t/declare", {})["location"]
            lance.write_dataset(rows, location, **options)
        else:
            location = lance.write_dataset(rows, **lance_table(place), **options).uri
        return SharedTable(place, "t", location)

    @property
    def native(self) -> lance.LanceDataset:
        """On local disk it commits straight to storage, and on S3 through the catalog."""
        if self.place.root == "default":
            return lance.dataset(self.folder)
        return lance.dataset(**lance_table(self.place, self.name))

    def post(self, route: str, **request: Any) -> requests.Response:
        return _post(f"v1/table/{self.place.namespace}${self.name}/{route}", **request)

    def call(self, route: str, **body: Any) -> Any:
        reply = self.post(route, json=body)
        return reply.json() if reply.content else None

    def upload(self, route: str, rows: pa.Table) -> None:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, rows.schema) as writer:
            writer.write_table(rows)
        self.post(
            route, data=sink.getvalue().to_pybytes(), headers={"content-type": "application/vnd.apache.arrow.stream"}
        )

    def read(self, route: str, **body: Any) -> pa.Table:
        content = self.post(route, json=body).content
        return (pa.ipc.open_file if content.startswith(b"ARROW1") else pa.ipc.open_stream)(content).read_all()

    def query(self, **body: Any) -> pa.Table:
        return self.read("query", **body)

    def ids(self, **body: Any) -> list[int]:
        return sorted(self.query(columns=["id"], **body)["id"].to_pylist())

    def native_ids(self, **options: Any) -> list[int]:
        return sorted(self.native.to_table(columns=["id"], **options)["id"].to_pylist())

    def plan(self, **query: Any) -> str:
        return self.post("explain_plan", json={"query": query}).text

    def job(self, kind: str, **body: Any) -> Any:
        return self._result(_post(f"api/v1/entries/{self.place.namespace}.{self.name}/{kind}", json=body).json())

    def _result(self, job: Any) -> Any:
        deadline = time.monotonic() + 120
        while job["state"] in ("queued", "running"):
            assert time.monotonic() < deadline, job
            time.sleep(0.02)
            job = call("GET", f"api/v1/jobs/{job['id']}")
        if job["state"] != "done":
            raise RefusedError(str(job))
        return job.get("result")

    def maintain(self, *steps: str) -> Any:
        return self.job("maintain", steps=steps, policy={"keep_for": "PT0S", "orphan_age": "PT1H"})

    def index(self, column: str, kind: str, **parameters: Any) -> None:
        self.call("create_index", column=column, index_type=kind, name=f"{column}_idx", **parameters)
        for job in call("GET", f"api/v1/jobs?entry={self.place.namespace}.{self.name}")["items"]:
            if job["kind"] == "create_index":
                self._result(job)

    def native_index(self, column: str, kind: str, **parameters: Any) -> None:
        create = self.native.create_index if kind.startswith("IVF") else self.native.create_scalar_index
        create(column, "INVERTED" if kind == "FTS" else kind, name=f"{column}_idx", replace=True, **parameters)

    def clone(self) -> "SharedTable":
        made = SharedTable(self.place, "clone", "").call("clone", source_location=str(self.folder))
        return SharedTable(self.place, "clone", made["location"])

    def files(self) -> set[Path]:
        return {path for path in self.folder.rglob("*") if path.is_file()}

    def manifest(self) -> dict[int, Any]:
        """The newest manifest's fields by number, with the last value of each."""
        return dict(_fields(self._newest()[1]))

    def flags(self, field: int = WRITER_FLAGS) -> set[int]:
        word = self.manifest().get(field, 0)
        return {bit for bit in range(64) if word >> bit & 1}

    def commit_edited(self, fields: dict[int, int | bytes], read: int | None = None, write: int | None = None) -> None:
        """Commits the newest manifest again with more fields and flag bits, for what pylance has no call to set."""
        before, message, trailer = self._newest()
        known = self.manifest()
        version = known[3] + 1
        fields = {**fields, 3: version}
        for field, bit in ((READER_FLAGS, read), (WRITER_FLAGS, write)):
            if bit is not None:
                fields[field] = known.get(field, 0) | 1 << bit
        message += encode(fields)
        path = self.folder / "_versions" / f"{2**64 - 1 - version:020}.manifest"
        path.write_bytes(before + struct.pack("<I", len(message)) + message + trailer)

    def _newest(self) -> tuple[bytes, bytes, bytes]:
        content = min(self.folder.glob("_versions/*.manifest")).read_bytes()
        (position,) = struct.unpack("<Q", content[-16:-8])
        (length,) = struct.unpack_from("<I", content, position)
        return content[:position], content[position + 4 : position + 4 + length], content[-16:]


def _post(route: str, **request: Any) -> requests.Response:
    headers = {"x-api-key": ADMIN_KEY, **request.pop("headers", {})}
    reply = requests.post(f"{URL}/{route}", headers=headers, timeout=120, **request)
    if not reply.ok:
        raise RefusedError(reply.text)
    return reply


def encode(fields: dict[int, int | bytes]) -> bytes:
    return b"".join(
        _varint(number << 3) + _varint(value)
        if isinstance(value, int)
        else _varint(number << 3 | 2) + _varint(len(value)) + value
        for number, value in fields.items()
    )


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _fields(message: bytes):
    rest = iter(message)

    def varint(byte: int) -> int:
        return byte if byte < 128 else byte & 127 | varint(next(rest)) << 7

    for first in rest:
        tag = varint(first)
        value = varint(next(rest))
        yield tag >> 3, bytes(next(rest) for _ in range(value)) if tag & 7 == 2 else value
