import os

import pytest

from places import Place

# Left alone, some clients look for a cloud's metadata service or report their use.
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    DAFT_ANALYTICS_ENABLED="0",
    DO_NOT_TRACK="true",
    RAY_USAGE_STATS_ENABLED="0",
    SCARF_NO_ANALYTICS="true",
)


@pytest.fixture(params=["default", "vended"])
def place(request) -> Place:
    """On local disk, and then on S3 with vended credentials."""
    return Place.create(request.param)


@pytest.fixture
def local() -> Place:
    return Place.create("default")


@pytest.fixture
def plain() -> Place:
    """On S3 without a role, where clients bring their own credentials or have their requests signed."""
    return Place.create("plain")
