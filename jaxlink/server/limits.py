"""How much the service takes on."""

from typing import NamedTuple

from jaxlink.system.cores import cores


class Limits(NamedTuple):
    megabytes: int = 50
    """Of a request's body."""
    pages: int = 100
    seconds: int = 120
    """For each of three things: to upload, to wait for a worker, and to be worked on."""
    queue: int = 64
    """Requests beyond one for each worker."""
    workers: int = min(max(cores(), 2), 4)
    """At least two, so that a file that hangs does not hold up the others."""
