"""Writers for the formats that Apple's frameworks leave in a container."""

from __future__ import annotations

import plistlib
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def binary_plist(root: object) -> bytes:
    return plistlib.dumps(root, fmt=plistlib.FMT_BINARY)  # type: ignore[arg-type, unused-ignore]


def archived(class_name: str, inline: dict[str, int], referenced: dict[str, str]) -> bytes:
    """What NSKeyedArchiver writes for one object."""
    objects: list[object] = ["$null", None, {"$classname": class_name, "$classes": [class_name, "NSObject"]}]
    instance: dict[str, object] = {"$class": plistlib.UID(2), **inline}
    for key, text in referenced.items():
        instance[key] = plistlib.UID(len(objects))
        objects.append(text)
    objects[1] = instance
    return binary_plist(
        {"$version": 100000, "$archiver": "NSKeyedArchiver", "$top": {"root": plistlib.UID(1)}, "$objects": objects}
    )


@contextmanager
def running_database(target: Path) -> Iterator[sqlite3.Connection]:
    """A database that is copied out with its write-ahead log while still open, as from a running app."""
    with tempfile.TemporaryDirectory() as folder:
        connection = sqlite3.connect(Path(folder) / target.name, isolation_level=None)
        for setting in ("page_size = 1024", "journal_mode = WAL", "secure_delete = OFF"):
            connection.execute(f"PRAGMA {setting}")
        yield connection
        target.parent.mkdir(parents=True, exist_ok=True)
        for name in (target.name, f"{target.name}-wal"):
            shutil.copyfile(Path(folder) / name, target.with_name(name))
        connection.close()


class URLCache:
    """The tables of NSURLCache's Cache.db."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.executescript(
            """
            CREATE TABLE cfurl_cache_response (
              entry_ID INTEGER PRIMARY KEY, version INTEGER, hash_value INTEGER, storage_policy INTEGER,
              request_key TEXT UNIQUE, time_stamp, partition TEXT);
            CREATE TABLE cfurl_cache_blob_data (
              entry_ID INTEGER PRIMARY KEY, response_object BLOB, request_object BLOB, proto_props BLOB,
              user_info BLOB);
            CREATE TABLE cfurl_cache_receiver_data (
              entry_ID INTEGER PRIMARY KEY, isDataOnFS INTEGER, receiver_data BLOB);
            """
        )

    def add(self, url: str, headers: dict[str, str], body: bytes | None, response_body: bytes) -> None:
        address = {"_CFURLStringType": 15, "_CFURLString": url}
        request: list[object] = ["__CFURLRequestNullTokenString__"] * 22
        request[1], request[18], request[19] = address, "POST" if body else "GET", headers
        if body:
            request[21] = [body]
        response = [address, 790000000.0, 0, 200, {"Content-Type": "application/json"}, len(response_body)]
        blobs = [binary_plist({"Version": version, "Array": slots}) for version, slots in ((1, response), (9, request))]
        insert = self.database.execute
        row = insert("INSERT INTO cfurl_cache_response VALUES (NULL, 0, 0, 0, ?, '2026-01-12 09:41:00', NULL)", [url])
        insert("INSERT INTO cfurl_cache_blob_data VALUES (?, ?, ?, NULL, NULL)", [row.lastrowid, *blobs])
        insert("INSERT INTO cfurl_cache_receiver_data VALUES (?, 0, ?)", [row.lastrowid, response_body])
