"""What ``storage`` needs of each kind of URL. A store's library is imported on its first use."""

import errno
import io
import os
import secrets
import shutil
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from typing import Any, BinaryIO, NoReturn

_BLOCK_BYTES = 8 << 20
_WEB_SECONDS, _WEB_TRIES = 30, 3


class Store(ABC):
    @abstractmethod
    def open(self, url: str) -> BinaryIO:
        """A buffered file, which can seek unless it is on the web."""

    @abstractmethod
    def size(self, url: str) -> int | None:
        """None where there is no file."""

    @abstractmethod
    def sizes(self, prefix: str) -> dict[str, int]:
        """Every file whose URL begins so."""

    @abstractmethod
    def upload(self, file: BinaryIO, url: str) -> None:
        """The file appears whole or not at all."""

    @abstractmethod
    def delete(self, urls: Sequence[str]) -> None: ...

    def copy(self, source: str, target: str) -> None:
        with self.open(source) as file:
            self.upload(file, target)

    def children(self, folder: str) -> set[str]:
        prefix = f"{folder.rstrip('/')}/"
        return {url.removeprefix(prefix).partition("/")[0] for url in self.sizes(prefix)}


def store_for(url: str) -> Store:
    scheme = url.partition("://")[0]
    try:
        if scheme in ("http", "https"):
            return _Web()
        if scheme == "s3":
            return _S3()
        if scheme == "ram" or (scheme == "gs" and not _installed("google.cloud.storage")):
            return _TensorFlowStore()
        return _BeamStore(url)
    except ImportError as error:
        raise OSError(f"{scheme}:// needs {error.name}, from the [pipeline] extra") from None


def _installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:
        return False


class _Web(Store):
    """It can only be read, one file at a time."""

    def open(self, url: str) -> BinaryIO:
        import urllib3

        with _web_errors():
            response = urllib3.request(
                "GET", url, preload_content=False, timeout=_WEB_SECONDS, retries=_WEB_TRIES
            )
        if response.status != 200:
            response.close()
            raise OSError(f"the server answers {response.status} {response.reason}")
        return io.BufferedReader(_Download(response))

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise OSError("a web address can only be read, as one file")

    size = sizes = upload = delete = _refuse


class _Download(io.RawIOBase):
    def __init__(self, response: Any) -> None:
        self._response = response

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _web_errors():
            data = self._response.read(min(len(buffer), _BLOCK_BYTES))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._response.close()
        super().close()


@contextmanager
def _web_errors() -> Iterator[None]:
    """urllib3's own messages repeat the URL, whose query may be a secret."""
    from urllib3.exceptions import HTTPError

    try:
        yield
    except HTTPError as error:
        cause = getattr(error, "reason", None) or error
        raise OSError(f"the download failed: {cause.__cause__ or type(cause).__name__}") from None


class _S3(Store):
    """Beam's own S3 cannot write an empty file, and takes a missing bucket for an empty one."""

    def __init__(self) -> None:
        self._client = _s3_client(**_s3_settings_of_beam())

    def open(self, url: str) -> BinaryIO:
        if (size := self.size(url)) is None:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory", url)
        return io.BufferedReader(_S3Object(self, url, size), min(size + 1, _BLOCK_BYTES))

    def read(self, url: str, start: int, end: int) -> bytes:
        with _s3_object(url) as name:
            return self._client.get_object(**name, Range=f"bytes={start}-{end - 1}")["Body"].read()

    def size(self, url: str) -> int | None:
        try:
            with _s3_object(url) as name:
                return self._client.head_object(**name)["ContentLength"] if name["Key"] else None
        except FileNotFoundError:
            return None

    def sizes(self, prefix: str) -> dict[str, int]:
        bucket = "/".join(prefix.split("/")[:3])
        files = (file for page in self._pages(prefix) for file in page.get("Contents", []))
        return {f"{bucket}/{f['Key']}": f["Size"] for f in files if not f["Key"].endswith("/")}

    def children(self, folder: str) -> set[str]:
        keys = []
        for page in self._pages(f"{folder.rstrip('/')}/", Delimiter="/"):
            keys += [file["Key"] for file in page.get("Contents", [])]
            keys += [inner["Prefix"][:-1] for inner in page.get("CommonPrefixes", [])]
        return {key.rpartition("/")[2] for key in keys} - {""}

    def upload(self, file: BinaryIO, url: str) -> None:
        with _s3_object(url) as name:
            self._client.upload_fileobj(file, **name)

    def copy(self, source: str, target: str) -> None:
        with _s3_object(source) as original, _s3_object(target) as name:
            self._client.copy(original, **name)

    def delete(self, urls: Sequence[str]) -> None:
        for url in urls:
            with _s3_object(url) as name:
                self._client.delete_object(**name)

    def _pages(self, prefix: str, **request: str) -> Iterator[dict[str, Any]]:
        with _s3_object(prefix) as name:
            pages = self._client.get_paginator("list_objects_v2")
            yield from pages.paginate(Bucket=name["Bucket"], Prefix=name["Key"], **request)


def _s3_settings_of_beam() -> dict[str, Any]:
    """Such as ``--s3_endpoint_url``. Outside a Beam job, boto3 reads the environment alone."""
    if "apache_beam" not in sys.modules:
        return {}
    from apache_beam.io.aws.clients import client_options
    from apache_beam.io.filesystems import FileSystems
    from apache_beam.options.pipeline_options import S3Options

    options = FileSystems.get_filesystem("s3://")._options or {}
    version = client_options.view_options(options, S3Options).s3_api_version
    return {"api_version": version} | client_options.get_client_kwargs(options, S3Options)


@lru_cache(maxsize=4)
def _s3_client(**settings: Any) -> Any:
    import boto3

    try:
        return boto3.session.Session().client("s3", **settings)
    except Exception as error:  # Such as a profile that does not exist, or a bad endpoint.
        raise OSError(str(error)) from error


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_s3_client.cache_clear)  # Connections cannot be shared.


@contextmanager
def _s3_object(url: str) -> Iterator[dict[str, str]]:
    """Its name as boto3 takes it, with boto3's errors as the system's."""
    from botocore.exceptions import BotoCoreError, ClientError

    bucket, _, key = url.removeprefix("s3://").partition("/")
    try:
        yield {"Bucket": bucket, "Key": key}
    except ClientError as error:
        cause = error.response.get("Error", {})
        if cause.get("Code") == "NoSuchBucket":
            raise OSError(f"there is no bucket {bucket}") from error
        if cause.get("Code") in ("404", "NoSuchKey"):
            raise FileNotFoundError(errno.ENOENT, "No such file or directory", url) from error
        raise OSError(f"S3 refuses {url}: {cause.get('Message') or error}") from error
    except BotoCoreError as error:
        raise OSError(" ".join(str(error).split())) from error


class _S3Object(io.RawIOBase):
    def __init__(self, store: _S3, url: str, size: int) -> None:
        self._store, self._url, self._size, self._position = store, url, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return self._take(self._size)

    def _take(self, count: int) -> bytes:
        end = min(self._position + count, self._size)
        data = self._store.read(self._url, self._position, end) if end > self._position else b""
        self._position += len(data)
        return data


class _BeamStore(Store):
    """Google Cloud Storage, HDFS and Azure, with the options that Beam was given."""

    def __init__(self, url: str) -> None:
        from apache_beam.io.filesystem import CompressionTypes
        from apache_beam.io.filesystems import FileSystems

        self._as_it_is = {"compression_type": CompressionTypes.UNCOMPRESSED}
        try:
            self._system = FileSystems.get_filesystem(url)
        except ValueError:
            raise OSError(
                f"Beam knows no {url.partition('://')[0]}:// URLs. It may need an extra, such as "
                "apache-beam[azure]"
            ) from None

    def open(self, url: str) -> BinaryIO:
        return self._system.open(url, **self._as_it_is)

    def size(self, url: str) -> int | None:
        if not self._system.exists(url) or (self._system.has_dirs() and self.sizes(f"{url}/")):
            return None
        return self._system.size(url)

    def sizes(self, prefix: str) -> dict[str, int]:
        files = self._system.match([f"{prefix}**"])[0].metadata_list
        return {file.path: file.size_in_bytes for file in files if not file.path.endswith("/")}

    def upload(self, file: BinaryIO, url: str) -> None:
        # Closing a file that is half written would publish it.
        draft = _draft_beside(url)
        with self._system.create(draft, **self._as_it_is) as copy:
            shutil.copyfileobj(file, copy)
        if self._system.has_dirs() and self._system.exists(url):  # HDFS renames onto no file.
            self._system.delete([url])
        self._system.rename([draft], [url])

    def delete(self, urls: Sequence[str]) -> None:
        if urls:
            self._system.delete(list(urls))


class _TensorFlowStore(Store):
    """It reaches Google Cloud Storage with nothing more installed."""

    def __init__(self) -> None:
        from storyseam.serving.tensorflow_import import import_tensorflow

        tf = import_tensorflow()
        self._files, self._errors = tf.io.gfile, tf.errors

    def open(self, url: str) -> BinaryIO:
        with self._reporting(), self._files.GFile(url, "rb") as file:
            return io.BufferedReader(io.BytesIO(file.read()))

    def size(self, url: str) -> int | None:
        with self._reporting():
            is_file = self._files.exists(url) and not self._files.isdir(url)
            return self._files.stat(url).length if is_file else None

    def sizes(self, prefix: str) -> dict[str, int]:
        with self._reporting():
            folders = self._files.walk(prefix.rpartition("/")[0])
            urls = (f"{at.rstrip('/')}/{name}" for at, _, names in folders for name in names)
            return {url: self._files.stat(url).length for url in urls if url.startswith(prefix)}

    def children(self, folder: str) -> set[str]:
        with self._reporting():
            names = self._files.listdir(folder) if self._files.isdir(folder) else []
            return {name.rstrip("/") for name in names}

    def upload(self, file: BinaryIO, url: str) -> None:
        draft = _draft_beside(url)
        with self._reporting():
            self._files.makedirs(url.rpartition("/")[0])
            with self._files.GFile(draft, "wb") as copy:
                copy.write(file.read())
            self._files.rename(draft, url, overwrite=True)

    def delete(self, urls: Sequence[str]) -> None:
        with self._reporting():
            for url in urls:
                self._files.remove(url)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except self._errors.NotFoundError as error:
            raise FileNotFoundError(error.message) from error
        except self._errors.OpError as error:
            raise OSError(error.message) from error


def _draft_beside(url: str) -> str:
    return f"{url.rpartition('/')[0]}/.storyseam-{secrets.token_hex(8)}"
