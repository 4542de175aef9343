"""The process behind ``launch``: serves a folder until its input closes."""

import dataclasses
import json
import os
import signal
import sys
import threading

from storyseam.errors import StoryseamError
from storyseam.serving.server.options import Options, Urls
from storyseam.serving.tensorflow_import import import_tensorflow


def main(models: dict[str, str]) -> None:
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        import_tensorflow()
        from storyseam.serving.server.lifecycle import serve

        serve(Options(models, port=0, rest_api_port=0), _announce)
    except StoryseamError as error:
        print(json.dumps({"error": str(error)}), flush=True)
        sys.exit(2)


def _announce(urls: Urls) -> None:
    print(json.dumps(dataclasses.asdict(urls)), flush=True)


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # The pipe closes even when the parent is killed.
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
