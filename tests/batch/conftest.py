import pytest

from tests.batch.archives import batch, contents, write_bulletin, write_many


@pytest.fixture(scope="session")
def many(tmp_path_factory):
    return write_many(tmp_path_factory.mktemp("many") / "archive")


@pytest.fixture(scope="session")
def expected(many, tmp_path_factory):
    """What an undisturbed local run writes for ``many``."""
    output = tmp_path_factory.mktemp("expected")
    assert batch(many, "-o", output, "--processes=1").exit_code == 0
    assert len(contents(output)) > 4
    return contents(output)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "output"


@pytest.fixture
def bulletins(tmp_path):
    """Four short files. Two have one name and one content."""
    folder = tmp_path / "archive"
    for name, place in {"a/news": "bridge", "b/news": "bridge", "c": "road", "d": "port"}.items():
        write_bulletin(folder / f"{name}.txt", place)
    return folder
