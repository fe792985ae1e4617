"""Starting a service on loopback, and posting to it."""

import os
import sys
import time

from benchmarks.service import running, session
from jaxlink.io.formats.table import WRITERS
from tests.making import SMALL
from tests.server.standin import PROGRAM

TOKEN = "a-token-for-the-tests"
SIGNED = {"Authorization": f"Bearer {TOKEN}"}


def standing_in(*options, **env):
    own = {"JAXLINK_TOKEN": TOKEN, "PYTHONPATH": os.pathsep.join(sys.path)}
    return running(*options, program=PROGRAM, env=os.environ | own | env)


def content(*forms):
    return WRITERS["json"].file(map(WRITERS["json"].render, forms or [SMALL]))


def request(service, method, path, **settings):
    with session() as client:
        return client.request(method, service.url + path, timeout=120, **settings)


def post(service, file=None, name="small.json", path="/predict", headers=SIGNED, files=(), **fields):
    files = {"file": (str(name), content() if file is None else file), **dict(files)}
    return request(service, "POST", path, data=fields, files=files, headers=headers)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
