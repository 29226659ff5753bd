"""Calls to the admin API."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

import urllib3

from monodon.errors import MonodonError

ARROW = "application/vnd.apache.arrow.stream"
UNAVAILABLE = "unavailable"

# A table's id, such as `demo.animals`, or the parts of its name.
Name = str | Sequence[str]

# After these statuses nothing has changed, so any call may be sent again.
_WRITES = urllib3.Retry(4, read=False, backoff_factor=0.25, status_forcelist=(429, 503), allowed_methods=None)
_READS = _WRITES.new(read=None)
_TIMEOUT = urllib3.Timeout(connect=10, read=600)


def id_of(name: Name) -> str:
    if isinstance(name, str):
        return name
    return ".".join(f"`{part.replace('`', '``')}`" if {".", "`", "$"} & set(part) else part for part in name)


def given(**fields: Any) -> dict[str, Any]:
    """Those that are not None."""
    return {name: value for name, value in fields.items() if value is not None}


@cache
def _connections(process: int) -> urllib3.PoolManager:
    """A forked process must not share its parent's sockets."""
    return urllib3.PoolManager(maxsize=16, timeout=_TIMEOUT)


@dataclass(frozen=True)
class Transport:
    url: str
    key: str = field(repr=False)

    def call(self, method: str, route: Sequence[str], body: Any = None, query: Mapping[str, Any] = {}) -> Any:
        reply = self._send(method, route, body, query, "application/json", _READS if method == "GET" else _WRITES)
        return reply.json() if reply.data else None

    def items(self, route: Sequence[str], query: Mapping[str, Any]) -> Iterator[Any]:
        """All of a listing, a page at a time."""
        while True:
            page = self.call("GET", route, query=query)
            yield from page["items"]
            if "next" not in page:
                return
            query = {**query, "after": page["next"]}

    def read(self, route: Sequence[str], body: Any, stream: bool = False) -> urllib3.BaseHTTPResponse:
        """Asks for rows, as Arrow. The caller closes a `stream`."""
        return self._send("POST", route, body, {}, ARROW, _READS, stream)

    def run(self, route: Sequence[str], body: Any) -> bytes:
        """As `read`, for a call that may write. It is not sent again once it may have begun."""
        return self._send("POST", route, body, {}, ARROW, _WRITES).data

    def _send(
        self,
        method: str,
        route: Sequence[str],
        body: Any,
        query: Mapping[str, Any],
        accept: str,
        retries: urllib3.Retry,
        stream: bool = False,
    ) -> urllib3.BaseHTTPResponse:
        url = "/".join([self.url, "api/v1", *(quote(part, safe="") for part in route)])
        try:
            reply = _connections(os.getpid()).urlopen(
                method,
                f"{url}?{urlencode(query)}" if query else url,
                body=None if body is None else json.dumps(body, allow_nan=False).encode(),
                headers={"authorization": f"Bearer {self.key}", "accept": accept},
                retries=retries.new(raise_on_status=False),
                redirect=False,
                preload_content=not stream,
            )
        except urllib3.exceptions.HTTPError as error:
            cause = getattr(error, "reason", error)
            raise MonodonError(f"{self.url} did not answer: {cause}", UNAVAILABLE) from error
        if reply.status >= 300:
            raise _error_of(reply)
        return reply


def _error_of(reply: urllib3.BaseHTTPResponse) -> MonodonError:
    try:
        body = reply.json()
        return MonodonError(body["error"], body["code"])
    except (ValueError, KeyError, TypeError):
        # A proxy answers in its own way.
        return MonodonError(
            f"The server answered {reply.status} {reply.reason}", UNAVAILABLE if reply.status > 500 else ""
        )
