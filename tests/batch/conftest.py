import pytest

from tests.batch.archives import batch, contents, write_many


@pytest.fixture(scope="session")
def many(tmp_path_factory):
    return write_many(tmp_path_factory.mktemp("many") / "archive")


@pytest.fixture(scope="session")
def expected(many, tmp_path_factory):
    """What an undisturbed local run writes for ``many``."""
    output = tmp_path_factory.mktemp("expected")
    assert batch(many, "-o", output).exit_code == 0
    assert len(contents(output)) > 4
    return contents(output)
