import pytest

from tests.writers.page.producer import Producer


@pytest.fixture
def producer(tab, tmp_path):
    return Producer(tab, tmp_path)
