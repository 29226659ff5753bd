"""The server's background work."""

import time
from dataclasses import dataclass, field
from typing import Any, Literal

from tqdm.auto import tqdm

from monodon._transport import Transport
from monodon.errors import JobError

State = Literal["queued", "running", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Job:
    """A job as it was when the server was asked. `progress` goes from 0 to 1."""

    id: str
    kind: str
    table: str
    state: State
    progress: float
    result: dict[str, Any] | None
    error: JobError | None
    _transport: Transport = field(repr=False, compare=False)

    @staticmethod
    def _of(transport: Transport, reply: dict[str, Any]) -> "Job":
        failure = reply.get("error")
        error = JobError(failure["message"], failure["code"]) if failure else None
        state = reply["state"]
        return Job(
            reply["id"], reply["kind"], reply["table"], state, reply["progress"], reply.get("result"), error, transport
        )

    def reload(self) -> "Job":
        return Job._of(self._transport, self._transport.call("GET", ["jobs", self.id]))

    def cancel(self) -> "Job":
        return Job._of(self._transport, self._transport.call("POST", ["jobs", self.id, "cancel"]))

    def wait(self, timeout: float | None = None, progress: bool = True) -> "Job":
        """Returns the job once it is done, and shows a progress bar until then.

        Raises `JobError` if it fails or is cancelled. After `timeout` seconds it raises `TimeoutError`, and the job
        goes on.
        """
        job, started = self, time.monotonic()
        layout = "{l_bar}{bar}| {elapsed}"
        with tqdm(total=100, desc=f"{self.kind} {self.table}", disable=not progress, bar_format=layout) as bar:
            while job.state in ("queued", "running"):
                waited = time.monotonic() - started
                if timeout is not None and waited >= timeout:
                    raise TimeoutError(f"Job {job.id} is still {job.state} after {timeout} seconds")
                time.sleep(min(0.02 + waited / 10, 1))
                job = job.reload()
                bar.update(int(100 * job.progress) - bar.n)
            if job.state == "cancelled":
                raise JobError(f"Job {job.id} was cancelled", "cancelled")
            if job.state == "failed":
                raise job.error or JobError(f"Job {job.id} failed")
            bar.update(100 - bar.n)
        return job
