"""From a server's URL to a scorer."""

import os
import re
import ssl
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from storyseam.errors import InputError
from storyseam.scorer import TASKS, Scorer, Task, TaskScorer
from storyseam.serving.client.remote_scorer import RemoteScorer, UnknownModelError
from storyseam.serving.client.transport import Target
from storyseam.serving.combined_scorer import CombinedScorer

_DEFAULT_PORTS = {"grpc": 8500, "grpcs": 443, "http": 80, "https": 443}
_LONGEST_TIMEOUT = 86_400


def connect_server(
    url: str,
    name: str | None,
    version: int | None,
    label: str | None,
    timeout: float,
    headers: Mapping[str, str] | None,
    ca_file: str | os.PathLike[str] | None,
) -> Scorer:
    """A scorer for whichever tasks the server has. ``storyseam.connect`` tells the arguments."""
    choice: dict[str, Any] = {"version": version, "label": label}
    access: dict[str, Any] = {
        "timeout": timeout,
        "headers": dict(headers or {}),
        "ca_file": ca_file and Path(ca_file).absolute(),
    }
    connect_scorer(url, name or TASKS[0], **choice, **access).close()  # A mistake shows at once.
    return CombinedScorer(partial(_served_models, url, name, choice, access))


def _served_models(
    url: str, name: str | None, choice: dict[str, Any], access: dict[str, Any]
) -> list[TaskScorer]:
    found: list[TaskScorer] = []
    tasks: set[Task] = set()
    for model in dict.fromkeys([name, *TASKS] if name else TASKS):
        if model in tasks:
            continue
        scorer = connect_scorer(url, model, **access, **(choice if name in (None, model) else {}))
        try:
            tasks.add(scorer.task)
        except UnknownModelError:
            scorer.close()
            if model == name:
                raise
        else:
            found.append(scorer)
    if not found:
        raise UnknownModelError(
            f"{url}: the server has no model named 'stories' or 'speakers'. Give the name of "
            "its model."
        )
    return found


def connect_scorer(
    url: str,
    name: str,
    *,
    version: int | None = None,
    label: str | None = None,
    timeout: float = 30.0,
    headers: Mapping[str, str] | None = None,
    ca_file: str | os.PathLike[str] | None = None,
) -> TaskScorer:
    """A scorer for model ``name`` on TF Serving or ``storyseam serve``; sends nothing until used.

    ``timeout`` is in seconds, for one request with its retries. ``headers`` go with each request.
    ``ca_file`` holds the PEM certificates to trust for ``grpcs://`` and ``https://``.
    """
    url = url.strip()
    scheme, address = _split(url)
    tls = scheme.endswith("s")
    if version is not None and label is not None:
        raise InputError("Ask for a model's version or for its label, not both.")
    if version is not None and not 0 <= version < 2**63:
        raise InputError(f"{version} is not a model version. Give a version folder's number.")
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise InputError(
            f"The timeout must be above 0 and at most {_LONGEST_TIMEOUT} seconds, not {timeout}."
        )
    if ca_file is not None and not tls:
        raise InputError(f"{url}: a CA file is for TLS. Use {scheme}s://, or leave the file out.")
    authorities = None if ca_file is None else _read_authorities(Path(ca_file))
    target = Target(address, tls, name, version, label, _checked(headers or {}), authorities)

    if scheme.startswith("grpc"):
        os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # It raises each error that it would log.
        from storyseam.serving.client.grpc_transport import GrpcTransport

        return RemoteScorer(GrpcTransport(target), url, name, timeout)
    from storyseam.serving.client.rest_transport import RestTransport

    return RemoteScorer(RestTransport(target), url, name, timeout)


def _split(url: str) -> tuple[str, str]:
    """The scheme, and the rest with its port."""
    if "@" in url or "?" in url:  # Not quoted, since either may hold a secret.
        raise InputError("A server's URL takes no user, password or query. Send a header instead.")
    mistake = InputError(
        f"{url!r} is not a server's URL. Write it as grpc://HOST:8500 or http://HOST:8501, or "
        "with grpcs:// or https:// for TLS."
    )
    try:
        parts = urlsplit(url)
        port = parts.port or _DEFAULT_PORTS[parts.scheme]
    except (KeyError, ValueError):
        raise mistake from None
    host, path = parts.hostname, parts.path.rstrip("/")
    if parts.scheme not in _DEFAULT_PORTS or not host or (path and parts.scheme.startswith("grpc")):
        raise mistake
    if "/v1/models" in path:
        raise InputError(f"{url}: give the server's URL without /v1/models and what follows it.")
    return parts.scheme, f"[{host}]:{port}{path}" if ":" in host else f"{host}:{port}{path}"


def _checked(headers: Mapping[str, str]) -> dict[str, str]:
    """In the form that both protocols take. A token read from a file loses its line end."""
    checked = {name.strip().lower(): value.strip() for name, value in headers.items()}
    for name, value in checked.items():
        if not re.fullmatch(r"[a-z0-9_.-]+", name):
            raise InputError("A header's name may hold only letters, digits, '-', '_' and '.'.")
        if not (value.isascii() and value.isprintable()):
            raise InputError(f"The value of header {name} must be one line of printable ASCII.")
    return checked


def _read_authorities(path: Path) -> str:
    try:
        pem = path.read_text("ascii", errors="ignore")  # Bundles carry comments in any script.
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    except (ssl.SSLError, ValueError):
        raise InputError(f"{path}: no certificate found. Give a CA file in PEM format.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read the CA file ({error.strerror}).") from None
    return pem
