import subprocess
import sys

import pytest

from storyseam import storage


def test_a_local_path_needs_no_framework(tmp_path):
    program = (
        "import sys; from storyseam import storage;"
        f"storage.write_json('{tmp_path}/a/b.json', 1); assert storage.match('{tmp_path}');"
        "assert not {'apache_beam', 'tensorflow', 'boto3'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.fixture(params=["", "file://", "ram://"])
def root(request, tmp_path):
    return f"ram://{tmp_path.name}" if request.param == "ram://" else f"{request.param}{tmp_path}"


def test_a_tree_is_listed_copied_moved_and_removed(root):
    tree = {".hidden": b"1", "empty": b"", "inner/a.txt": b"123"}
    for name, data in tree.items():
        storage.write_bytes(f"{root}/[first]/{name}", data)
    storage.copy_tree(f"{root}/[first]", f"{root}/second")
    storage.move(f"{root}/second", f"{root}/third")
    assert storage.files_below(f"{root}/third") == {name: len(tree[name]) for name in tree}
    assert storage.children(f"{root}/third") == [".hidden", "empty", "inner"]
    for pattern in ("**/*.txt", "**.txt"):
        assert [*storage.match(f"{root}/third/{pattern}").values()] == [3]
    assert storage.read_bytes(f"{root}/third/empty") == b""
    for _ in range(2):
        storage.remove(f"{root}/third")
    assert storage.files_below(f"{root}/third") == storage.files_below(f"{root}/second") == {}
    with pytest.raises(FileNotFoundError):
        storage.read_bytes(f"{root}/third/empty")


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(root):
    storage.write_bytes(f"{root}/a", b"old")
    with pytest.raises(KeyboardInterrupt), storage.creating(f"{root}/a") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert (storage.children(root), storage.read_bytes(f"{root}/a")) == (["a"], b"old")


def test_an_unknown_kind_of_url_is_named():
    with pytest.raises(OSError, match="no tape:// URLs"):
        storage.exists("tape://a/b")
