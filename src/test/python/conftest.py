import pytest

from places import Place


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
