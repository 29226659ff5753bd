"""One name for versions of tables of both formats."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True)
class Member:
    """A table of a release. Its `version` is a Lance version or an Iceberg snapshot's id."""

    kind: str
    version: int
    dropped: bool


@dataclass(frozen=True)
class Release:
    """Each of its `tables`, which are listed by id, has a tag of its name once it is `complete`."""

    name: str
    note: str
    created: datetime
    created_by: str
    complete: bool
    tables: dict[str, Member]

    @staticmethod
    def _of(reply: dict[str, Any]) -> "Release":
        tables = {each["id"]: Member(each["kind"], int(each["version"]), each["dropped"]) for each in reply["tables"]}
        created = datetime.fromisoformat(reply["created"])
        return Release(reply["name"], reply["note"], created, reply["created_by"], reply["complete"], tables)
