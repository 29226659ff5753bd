"""What LanceDB and PyIceberg cannot ask of a Monodon server. The PyTorch dataset is in `monodon.torch`."""

from monodon.client import Client, connect
from monodon.epochs import Epochs
from monodon.errors import JobError, MonodonError
from monodon.jobs import Job
from monodon.releases import Member, Release

__all__ = ["Client", "Epochs", "Job", "JobError", "Member", "MonodonError", "Release", "connect"]
