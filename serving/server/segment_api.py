"""``POST /v1/segment``: a transcript in, and out what ``storyseam segment`` prints."""

import logging
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

from aiohttp import web

from storyseam import writers
from storyseam.errors import InputError, ModelError, ServerError
from storyseam.segmenter import Segmenter
from storyseam.serving.protocol.status import Code, StatusError, invalid
from storyseam.serving.server import openapi
from storyseam.serving.server.http_server import Handler, error_reply, read_body, text_route
from storyseam.serving.server.options import Options
from storyseam.serving.server.request_warnings import RequestWarnings, header_values
from storyseam.serving.server.segment_body import read_transcripts
from storyseam.serving.server.segment_query import Query, read_query, with_parameter_names
from storyseam.serving.server.workers import Workers, time_left
from storyseam.transcript import Transcript

log = logging.getLogger(__name__)


class SegmentApi:
    """``segmenter`` takes the seconds that a request has left."""

    def __init__(
        self, segmenter: Callable[[float], Segmenter], workers: Workers, options: Options
    ) -> None:
        self._segmenter, self._workers, self._options = segmenter, workers, options
        self._warnings = RequestWarnings()
        self.routes: dict[str, Handler] = {
            openapi.SEGMENT_PATH: self._handle,
            openapi.DESCRIPTION_PATH: text_route(openapi.as_json, "application/json"),
        }

    async def _handle(self, request: web.Request) -> web.Response:
        if request.method != "POST":
            message = f"POST a transcript here. {openapi.DESCRIPTION_PATH} tells how."
            return error_reply(405, message, Allow="POST")
        with self._workers.metrics.recording(openapi.SEGMENT_PATH, "Segment", "REST"):
            try:
                return await self._reply_to(request)
            except InputError as error:
                raise invalid(with_parameter_names(str(error))) from None
            except ModelError as error:
                log.warning("%s", error)
                code = Code.UNAVAILABLE if isinstance(error, ServerError) else Code.INTERNAL
                raise StatusError(code, str(error)) from None

    async def _reply_to(self, request: web.Request) -> web.Response:
        query = read_query(request.query.items())
        if request.content_type.startswith("multipart/"):
            raise InputError(
                "The body is a form. Send the transcript alone, as curl --data-binary @FILE does."
            )
        wants_json = "application/json" in request.headers.get("Accept", "")
        format_name = query.reply.format or ("json" if wants_json else "text")
        timeout = self._options.rest_api_timeout_in_ms / 1000
        body = await read_body(request, timeout)
        return await self._workers.run(partial(self._answer, body, query, format_name), timeout)

    def _answer(self, body: bytes, query: Query, format_name: str, timeout: float) -> web.Response:
        deadline = time.monotonic() + timeout
        form = writers.configured(format_name, only_stories=query.reply.only_stories)
        transcripts = read_transcripts(body, query.reading, self._options)
        if (count := len(transcripts)) > 1 and form.separator is None:
            raise InputError(f"The body has {count} transcripts, but {format_name} holds one.")
        if query.reply.id is not None:
            if count > 1:
                raise InputError(f"The body has {count} transcripts, but id names one.")
            transcripts = [replace(transcripts[0], id=query.reply.id)]

        segmenter, texts, warnings = self._segmenter(time_left(deadline)), [], []
        for transcript in transcripts:
            time_left(deadline)
            name = f"{transcript.id}: " if count > 1 else ""
            with self._warnings.collecting() as raised:
                try:
                    texts.append(
                        form.render(segmenter.segment(transcript, **asdict(query.options)))
                    )
                except InputError as error:
                    raise InputError(f"{name}{error}") from None
            warnings += [name + text for text in (*_doubts(transcript, query), *raised)]

        reply = web.Response(
            text=form.header + (form.separator or "").join(texts),
            content_type=openapi.media_type(format_name, count),
            headers={"X-Content-Type-Options": "nosniff"},
        )
        for value in header_values([with_parameter_names(text) for text in warnings]):
            reply.headers.add(openapi.WARNING_HEADER, value)
        return reply


def _doubts(transcript: Transcript, query: Query) -> tuple[str, ...]:
    if query.options.keep_stories and not transcript.has_stories:
        return (*transcript.warnings, "it has no stories of its own, so the model found them.")
    return transcript.warnings
