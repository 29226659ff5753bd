"""The entry point."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any, Literal
from uuid import UUID

import pyarrow as pa

from monodon._transport import Name, Transport, given, id_of
from monodon.epochs import Epochs
from monodon.jobs import Job, State
from monodon.releases import Release


def connect(url: str | None = None, key: str | None = None) -> "Client":
    """The defaults are `MONODON_URL` or this machine's port 8181, and `MONODON_KEY` or `MONODON_ADMIN_KEY`."""
    key = key or os.environ.get("MONODON_KEY") or os.environ.get("MONODON_ADMIN_KEY")
    if not key:
        raise ValueError("Give a key, or set MONODON_KEY")
    url = url or os.environ.get("MONODON_URL") or "http://127.0.0.1:8181"
    if not url.startswith(("http://", "https://")):
        raise ValueError(f"The server's address must begin with http:// or https://, but it is {url!r}")
    return Client(Transport(url.rstrip("/"), key.strip()))


class Client:
    """Threads and forked processes may share one. A table is named by its id, or by a list of the name's parts."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def search(
        self,
        table: Name,
        *,
        text: str | None = None,
        about: str | None = None,
        vector: Iterable[Any] | None = None,
        like: str | None = None,
        filter: str | None = None,
        columns: Sequence[str] | None = None,
        limit: int = 10,
        offset: int = 0,
        order_by: Mapping[str, Literal["ascending", "descending"]] | None = None,
        version: int | None = None,
        tag: str | None = None,
        branch: str | None = None,
        with_row_id: bool = False,
        text_column: str | None = None,
        match: Literal["any", "all", "phrase"] | None = None,
        vector_column: str | None = None,
        metric: Literal["l2", "cosine", "dot", "hamming"] | None = None,
        exact: bool | None = None,
        probes: int | None = None,
        refine_factor: int | None = None,
        depth: int | None = None,
        fusion: Literal["rrf", "weighted"] | None = None,
        vector_weight: float | None = None,
    ) -> pa.Table:
        """Finds rows of a Lance table. The schema's metadata holds the `version` that was read.

        `text` is searched as words. The nearest rows are found for a `vector` (or a list of them, for a multivector
        column), for a text that is `about` something, or for the one row that the filter `like` keeps. Words and
        nearness together make a hybrid search.
        """
        near = given(text=about, like=like, column=vector_column, metric=metric, exact=exact, probes=probes)
        body = given(
            text=given(query=text, column=text_column, match=match) or None,
            vector=near | given(refine_factor=refine_factor) | _values_of(vector) or None,
            fusion=given(method=fusion, vector_weight=vector_weight) or None,
            order_by=[_order_of(column, way) for column, way in (order_by or {}).items()] or None,
            filter=filter,
            columns=_list_of(columns),
            with_row_id=with_row_id,
            limit=limit,
            offset=offset,
            depth=depth,
            version=version,
            tag=tag,
            branch=branch,
        )
        reply = self._transport.read(["tables", id_of(table), "search"], body)
        rows = pa.ipc.open_stream(reply.data).read_all()
        metadata = (rows.schema.metadata or {}) | {b"version": reply.headers["x-monodon-version"]}
        return rows.replace_schema_metadata(metadata)

    def sql(
        self,
        query: str,
        parameters: Sequence[Any] | Mapping[str, Any] | None = None,
        *,
        namespace: Name | None = None,
        timeout: float | None = None,
    ) -> pa.Table:
        """Runs one statement, over tables of both formats.

        `parameters` is a list for `?` or `$1`, or a dict for `$name`. A table that is named without its namespace
        lies in `namespace`. The server stops the statement after `timeout` seconds.
        """
        if isinstance(parameters, str):
            raise TypeError("The parameters are a list or a dict. Put a single one in a list")
        body = given(
            query=query,
            parameters=_parameter_of(parameters),
            namespace=namespace and id_of(namespace),
            timeout_ms=None if timeout is None else math.ceil(timeout * 1000),
        )
        return pa.ipc.open_stream(self._transport.run(["sql"], body)).read_all()

    def epochs(
        self,
        table: Name,
        *,
        tag: str | None = None,
        version: int | None = None,
        branch: str | None = None,
        columns: Sequence[str] | None = None,
        filter: str | None = None,
        seed: int = 0,
        batch_size: int = 256,
        drop_remainder: bool = False,
        buffer_rows: int | None = None,
    ) -> Epochs:
        """Training reads of a Lance table, at a `version` or a `tag`. A release's name is a tag."""
        fields = given(tag=tag, version=version, branch=branch, columns=_list_of(columns), filter=filter, seed=seed)
        fields |= given(batch_size=batch_size, drop_remainder=drop_remainder, buffer_rows=buffer_rows)
        return Epochs(self._transport, id_of(table), fields)

    def create_release(self, name: str, tables: Sequence[Name] | Mapping[str, int | None], note: str = "") -> Release:
        """Pins the tables as they are at one moment. A mapping gives each a version, or None for its current one."""
        pins = tables if isinstance(tables, Mapping) else dict.fromkeys(map(id_of, _list_of(tables) or []))
        wanted = [given(id=table, version=version) for table, version in pins.items()]
        return Release._of(self._transport.call("POST", ["releases"], {"name": name, "note": note, "tables": wanted}))

    def release(self, name: str) -> Release:
        return Release._of(self._transport.call("GET", ["releases", name]))

    def releases(self, table: Name | None = None) -> Iterator[Release]:
        """In name order: all, or those that pin a table."""
        return map(Release._of, self._transport.items(["releases"], given(table=table and id_of(table))))

    def delete_release(self, name: str) -> None:
        self._transport.call("DELETE", ["releases", name])

    def job(self, id: str) -> Job:
        """Any job by its id, such as an index build that LanceDB began."""
        return self._job("GET", ["jobs", id])

    def jobs(self, within: Name | None = None, state: State | None = None) -> Iterator[Job]:
        """The newest first: all, or those of a table or of a namespace's tables."""
        query = given(entry=within and id_of(within), state=state)
        return (Job._of(self._transport, job) for job in self._transport.items(["jobs"], query))

    def maintain(self, table: Name, steps: Sequence[str] | None = None, dry_run: bool = False) -> Job:
        """Starts a table's maintenance now: all of it, or the steps that are named."""
        return self._job("POST", ["entries", id_of(table), "maintain"], given(steps=_list_of(steps), dry_run=dry_run))

    def check(self, table: Name, deep: bool = False, branch: str | None = None) -> Job:
        """Starts a search for missing or damaged files."""
        return self._job("POST", ["entries", id_of(table), "check"], given(deep=deep, branch=branch))

    def _job(self, method: str, route: Sequence[str], body: Any = None) -> Job:
        return Job._of(self._transport, self._transport.call(method, route, body))


def _list_of(names: Iterable[Any] | None) -> list[Any] | None:
    """A lone string is one name, and not its letters."""
    return None if names is None else [names] if isinstance(names, str) else list(names)


def _order_of(column: str, way: str) -> dict[str, Any]:
    if way not in ("ascending", "descending"):
        raise ValueError(f"The order of {column!r} must be 'ascending' or 'descending', but it is {way!r}")
    return {"column": column, "descending": way == "descending"}


def _values_of(vector: Any) -> dict[str, Any]:
    if vector is None:
        return {}
    if isinstance(vector, str):
        raise TypeError("A vector is a list of numbers. To search by a text's meaning, give it as 'about'")
    values = _plain(vector)
    return {"multivector" if values and isinstance(values[0], list) else "values": values}


def _parameter_of(value: Any) -> Any:
    """What JSON has no form for goes as text, which takes the type that its place in the statement needs."""
    if isinstance(value, Mapping):
        return {name: _parameter_of(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_parameter_of(item) for item in value]
    if isinstance(value, bytes | bytearray | memoryview):
        raise TypeError("A parameter cannot be bytes. Give them in base64, and use from_base64(?)")
    if isinstance(value, date | time | Decimal | UUID):
        return str(value)
    plain = _plain(value)
    return value if plain is value else _parameter_of(plain)


def _plain(value: Any) -> Any:
    """Python's own numbers and lists, from those of Arrow, NumPy or PyTorch."""
    for method in ("as_py", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    return [_plain(item) for item in value] if isinstance(value, Iterable) and not isinstance(value, str) else value
