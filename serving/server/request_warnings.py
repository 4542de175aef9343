"""The warnings that a request's work raises, for that request's caller and no other."""

import contextlib
import threading
import warnings
from collections.abc import Iterator
from typing import Any

#: Proxies refuse a reply whose headers pass 4 kB.
_MOST_WARNINGS = 8
_LONGEST_WARNING = 400


class RequestWarnings:
    """``warnings.catch_warnings`` would mix up the threads."""

    def __init__(self) -> None:
        self._own = threading.local()
        self._show = warnings.showwarning
        warnings.showwarning = self._keep
        warnings.filterwarnings("always", category=UserWarning, module=r"storyseam\.")

    @contextlib.contextmanager
    def collecting(self) -> Iterator[list[str]]:
        self._own.raised = []
        try:
            yield self._own.raised
        finally:
            del self._own.raised

    def _keep(self, message: Warning | str, category: type[Warning], *args: Any, **kw: Any) -> None:
        if issubclass(category, UserWarning) and hasattr(self._own, "raised"):
            self._own.raised.append(str(message))
        else:
            self._show(message, category, *args, **kw)


def header_values(texts: list[str]) -> list[str]:
    """Each on one line of ASCII, since a warning may quote the transcript."""
    if (more := len(texts) - _MOST_WARNINGS) > 0:
        texts = [*texts[:_MOST_WARNINGS], f"and {more:,} more"]
    return [text.encode("unicode_escape").decode()[:_LONGEST_WARNING].strip() for text in texts]
