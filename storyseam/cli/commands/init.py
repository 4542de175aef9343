"""``storyseam init``"""

import json
from pathlib import Path

import click

from storyseam.errors import InputError

_PACKAGE = Path(__file__).parents[2]


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--task", type=click.Choice(["stories", "speakers"]), default="stories", show_default=True
)
def command(folder: Path, task: str) -> None:
    """Write a commented starter config, and a fictional corpus that it runs on as it is.

    \b
    Example:
      storyseam init news && storyseam run news/config.yaml
    """
    home = folder.absolute()
    config = (_PACKAGE / "pipelines/configs/starter.template").read_text("utf-8")
    paths = {split: home / f"sample/{split}.jsonl" for split in ("train", "validation", "test")}
    quoted = {key: json.dumps(str(path), ensure_ascii=False) for key, path in paths.items()}
    root = json.dumps(str(home / "run"), ensure_ascii=False)
    contents = {home / "config.yaml": config.format(task=task, root=root, **quoted).encode()}
    contents |= {
        path: (_PACKAGE / "examples/corpus" / path.name).read_bytes() for path in paths.values()
    }
    if existing := next(filter(Path.exists, contents), None):
        raise InputError(f"{existing} exists already, and is left as it is. Choose another folder.")
    try:
        (home / "sample").mkdir(parents=True, exist_ok=True)
        for path, data in contents.items():
            path.write_bytes(data)
    except OSError as error:
        raise InputError(f"{folder}: cannot write here ({error.strerror}).") from None
    click.echo(
        f"Wrote {folder / 'config.yaml'}. Point its data at your transcripts, or run it as it is."
    )
