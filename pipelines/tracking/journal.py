"""Events on their way to MLflow. Each is a file under ``<root>/tracking`` until MLflow has it."""

import sys
import time
from typing import Any

from mlflow.exceptions import MlflowException

from storyseam import storage
from storyseam.pipelines.tracking.delivery import Delivery, Event
from storyseam.serving.registry import brief
from storyseam.writers.plain import printable

EVENT_FORMAT_VERSION = 1
#: An event that a live server fails on, without refusing it, is tried by this many commands.
_MOST_FAILURES = 3
_TRY_LATER = (408, 429)


class Journal:
    """What one command cannot deliver, the next one does."""

    def __init__(self, root: str, delivery: Delivery) -> None:
        self._folder, self._delivery = f"{root}/tracking", delivery
        self._warned_of_outage = False
        self._next_try = 0.0
        #: The files that wait for the next command, each with its registered model, if any.
        self._postponed: dict[str, str | None] = {}

    def record(self, kind: str, **fields: Any) -> None:
        now = time.time_ns()
        event = {"format_version": EVENT_FORMAT_VERSION, "kind": kind, "time": now // 1_000_000}
        storage.write_json(f"{self._folder}/{now}.json", event | fields)
        if time.monotonic() >= self._next_try:
            self.deliver()

    def stop_waiting(self) -> None:
        """Try MLflow with the next event, however lately it was down."""
        self._next_try = 0

    def deliver(self) -> None:
        storage.make_folder(self._folder)
        for name in storage.children(self._folder):
            waiting = name[0] != "." and name.endswith(".json") and name not in self._postponed
            if waiting and not self._deliver_one(name):
                return

    def _deliver_one(self, name: str) -> bool:
        """Returns whether MLflow is there for the next event."""
        path, started = f"{self._folder}/{name}", time.monotonic()
        try:
            event = storage.read_json(path)
        except ValueError:
            self._set_aside(name, "a record for MLflow is damaged")
            return True
        if (model := event.get("model")) and model in self._postponed.values():
            # An alias must not move before its version exists, or out of turn.
            self._postponed[name] = model
            return True
        try:
            self._delivery.deliver(event)
        except Exception as error:  # Whatever MLflow's trouble is, it is not the run's.
            if outage := self._delivery.outage():
                # A server that hangs may take a tenth of the run's time, and no more.
                self._next_try = time.monotonic() + 10 * (time.monotonic() - started)
                self._warn_of_outage(outage)
                return False
            self._handle_failure(name, event, error)
        else:
            storage.remove(path)
        return True

    def _handle_failure(self, name: str, event: Event, error: Exception) -> None:
        status = error.get_http_status_code() if isinstance(error, MlflowException) else 500
        failures = event.get("failures", 0) + 1
        what = f"the '{event['kind']}' record of {event.get('model') or event.get('run')}"
        if (status < 500 and status not in _TRY_LATER) or failures >= _MOST_FAILURES:
            self._set_aside(name, f"MLflow refused {what} ({brief(error)})")
            return
        storage.write_json(f"{self._folder}/{name}", event | {"failures": failures})
        self._postponed[name] = event.get("model")
        _warn(f"MLflow failed on {what} ({brief(error)}). The next run tries it again.")

    def _set_aside(self, name: str, reason: str) -> None:
        refused = f"{self._folder}/refused"
        storage.move(f"{self._folder}/{name}", f"{refused}/{name}")
        _warn(f"{reason}. It is set aside as {refused}/{name}, and the rest go on.")

    def _warn_of_outage(self, error: Exception) -> None:
        if not self._warned_of_outage:
            _warn(
                f"MLflow cannot be reached ({brief(error)}). The work goes on; its records wait "
                f"in {self._folder} until MLflow is back."
            )
        self._warned_of_outage = True


def _warn(message: str) -> None:
    print(printable(f"warning: {message}"), file=sys.stderr)
