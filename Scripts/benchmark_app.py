"""Writes a container that is like a real app's, for benchmark.py.

Its databases have long logs, free pages and nested archives. It also has a URL cache, logs and many small files.
"""

from __future__ import annotations

import base64
import gzip
import json
import plistlib
import random
import shutil
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path


class AppWriter:
    def __init__(self, root: Path, words: list[str], phrases: list[str], planted: bytes) -> None:
        self.root, self.words, self.phrases, self.planted = root, words, phrases, planted
        self.random = random.Random(11)

    def write(self, units: int) -> None:
        """Each unit is about 26 MB: by size half databases, a third pictures, and the rest small files and logs."""
        for unit in range(units):
            self.write_messages(self.file(f"Library/Application Support/{unit}/Messages.sqlite"))
            self.write_url_cache(self.file(f"Library/Caches/com.example.app/{unit}/Cache.db"))
            self.write_small_files(unit)
        self.file("Library/Preferences/com.example.app.plist").write_bytes(self.plist({"session": self.planted}))

    def file(self, path: str) -> Path:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        return self.root / path

    def uuid(self) -> str:
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4)).upper()

    def url(self) -> str:
        return f"https://api.example.org/v2/{self.random.choice(self.words)}/{self.random.getrandbits(30)}?page=2"

    def post(self) -> dict[str, object]:
        return {
            "postId": self.uuid(),
            "createdAt": f"2026-01-{self.random.randint(10, 28)}T10:{self.random.randint(10, 59)}:00Z",
            "author": {"userId": self.random.getrandbits(30), "displayName": self.random.choice(self.words).title()},
            "description": self.random.choice(self.phrases),
            "thumbnailURL": self.url(),
            "isFavourite": False,
        }

    def json(self, value: object) -> bytes:
        """As Foundation writes it, with escaped slashes."""
        return json.dumps(value, separators=(",", ":")).replace("/", "\\/").encode()

    def plist(self, value: dict[str, object]) -> bytes:
        return plistlib.dumps(value, fmt=plistlib.FMT_BINARY)

    def archive(self, fields: dict[str, object]) -> bytes:
        references = {name: plistlib.UID(3 + number) for number, name in enumerate(fields)}
        kind = {"$classname": "Attachment", "$classes": ["Attachment", "NSObject"]}
        objects = ["$null", {**references, "$class": plistlib.UID(2)}, kind, *fields.values()]
        top = {"root": plistlib.UID(1)}
        return self.plist({"$archiver": "NSKeyedArchiver", "$version": 100000, "$top": top, "$objects": objects})

    def message(self) -> tuple[str, float, str, bytes | None]:
        attachment = None
        if self.random.random() < 0.25:
            inner = self.archive({"url": self.url(), "post": gzip.compress(self.json(self.post()), 1)})
            attachment = self.archive({"fileId": self.uuid(), "content": inner})
        return self.uuid(), self.random.random() * 8e8, self.random.choice(self.phrases), attachment

    def write_messages(self, path: Path) -> None:
        """A Core Data store from which a third was deleted, and whose log has a commit for each of 400 messages."""
        insert = "INSERT INTO ZMESSAGE VALUES (NULL, 1, 1, ?, ?, ?, ?)"
        live = path.with_name("live")
        with closing(sqlite3.connect(live, isolation_level=None)) as database:
            database.executescript("""
                PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;
                PRAGMA wal_autocheckpoint = 0; BEGIN;
                CREATE TABLE Z_PRIMARYKEY(Z_ENT INTEGER PRIMARY KEY, Z_NAME, Z_SUPER, Z_MAX);
                INSERT INTO Z_PRIMARYKEY VALUES (1, 'Message', 0, 0);
                CREATE TABLE ZMESSAGE(Z_PK INTEGER PRIMARY KEY, Z_ENT, Z_OPT, ZUUID, ZDATE, ZTEXT, ZATTACHMENT);
                CREATE INDEX ZMESSAGE_ZUUID ON ZMESSAGE(ZUUID);
            """)
            database.executemany(insert, (self.message() for _ in range(14_000)))
            database.executescript("""
                DELETE FROM ZMESSAGE WHERE Z_PK BETWEEN 2000 AND 5500 OR Z_PK % 9 = 0;
                PRAGMA wal_checkpoint(TRUNCATE);
            """)
            for _ in range(400):
                database.execute(insert, self.message())
            # Closing would empty the log.
            for suffix in ("", "-wal", "-shm"):
                shutil.copy(f"{live}{suffix}", f"{path}{suffix}")
        live.unlink()

    def write_url_cache(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript("""
                PRAGMA secure_delete = OFF;
                CREATE TABLE cfurl_cache_response(entry_ID INTEGER PRIMARY KEY, version, hash_value, storage_policy,
                    request_key UNIQUE, time_stamp, partition);
                CREATE TABLE cfurl_cache_blob_data(entry_ID INTEGER PRIMARY KEY, response_object, request_object,
                    proto_props, user_info);
                CREATE TABLE cfurl_cache_receiver_data(entry_ID INTEGER PRIMARY KEY, isDataOnFS, receiver_data);
            """)
            for entry in range(800):
                url = self.url()
                link = {"_CFURLStringType": 15, "_CFURLString": url}
                headers = {"Content-Type": "application/json", "Etag": self.random.randbytes(16).hex()}
                headers["__hhaa__"] = "\r\n\r\n" + base64.b64encode(self.plist(dict(headers))).decode()
                response = self.plist({"Version": 1, "Array": [link, 7.9e8, 0, 200, headers]})
                request = self.plist({"Version": 9, "Array": [False, link, 60.0, "GET", {"Accept": "*/*"}]})
                body = self.json([self.post() for _ in range(self.random.randint(1, 16))])
                row = [entry, self.random.getrandbits(60), url]
                database.execute("INSERT INTO cfurl_cache_response VALUES (?, 0, ?, 0, ?, '2026-01-05', NULL)", row)
                row = [entry, response, request]
                database.execute("INSERT INTO cfurl_cache_blob_data VALUES (?, ?, ?, NULL, NULL)", row)
                database.execute("INSERT INTO cfurl_cache_receiver_data VALUES (?, 0, ?)", [entry, body])

    def write_small_files(self, unit: int) -> None:
        for _ in range(300):
            picture = b"\xff\xd8\xff\xe0\0\x10JFIF\0" + self.random.randbytes(self.random.randint(4000, 56_000))
            self.file(f"Library/Caches/Images/{self.random.randbytes(16).hex()}.jpg").write_bytes(picture)
            feed = [self.post() for _ in range(self.random.randint(1, 12))]
            self.file(f"Library/Caches/Feed/{self.uuid()}.json").write_bytes(self.json(feed))
            self.file(f"Documents/Drafts/{self.uuid()}.plist").write_bytes(self.plist(self.post()))
        lines = (
            f"2026-01-05 10:00:{number % 60:02}.120 [INFO] FeedController.swift:88 {self.random.choice(self.phrases)}\n"
            for number in range(10_000)
        )
        self.file(f"Library/Caches/Logs/{unit}.log").write_text("".join(lines))
