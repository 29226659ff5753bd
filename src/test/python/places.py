"""The server that PythonIT starts, and namespaces on its storage roots."""

import os
import uuid
from dataclasses import dataclass
from typing import Any

import requests

URL = os.environ["MONODON_URL"]
FLIGHT_URL = os.environ["MONODON_FLIGHT_URL"]
ADMIN_KEY = os.environ["MONODON_KEY"]

# The root `default` is a local folder. The other two are on S3, and only `vended` has a role.
S3_ENDPOINT = os.environ["TEST_S3_ENDPOINT"]
S3_ACCESS_KEY = os.environ["TEST_S3_ACCESS_KEY"]
S3_SECRET_KEY = os.environ["TEST_S3_SECRET_KEY"]


def call(method: str, route: str, body: Any = None, key: str = ADMIN_KEY) -> Any:
    reply = requests.request(method, f"{URL}/{route}", json=body, headers={"x-api-key": key}, timeout=120)
    assert reply.ok, f"{method} {route} gave {reply.status_code}: {reply.text}"
    return reply.json() if reply.content else None


def new_key(namespace: str, privilege: str) -> str:
    """The key of a new service, which has nothing but this grant."""
    service = f"service:s{uuid.uuid4().hex}"
    call("PUT", f"api/v1/subjects/{service}")
    call("PUT", f"api/v1/entries/{namespace}/grants/{service}/{privilege}")
    return call("POST", f"api/v1/subjects/{service}/keys", {})["secret"]


@dataclass(frozen=True)
class Place:
    """A new top-level namespace, and the key of a service that may create in it."""

    root: str
    namespace: str
    key: str

    @staticmethod
    def create(root: str) -> "Place":
        namespace = f"n{uuid.uuid4().hex}"
        call("POST", f"v1/namespace/{namespace}/create", {"properties": {"storage-root": root}})
        return Place(root, namespace, new_key(namespace, "create"))
