import pytest

from tests.server.serving import standing_in


@pytest.fixture(scope="package")
def service():
    limits = "--workers 2 --max-queue 1 --max-pages 3 --max-megabytes 1 --allow-host forms.test"
    with standing_in(*limits.split()) as started:
        yield started
