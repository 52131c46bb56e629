#!/usr/bin/env python3
"""Measures how atrest scales with data, cores and input size, on generated inputs.

Inputs are kept in the work folder for the next run. `huge` needs 6 GB there. ripgrep is timed if it is on the PATH.
"""

from __future__ import annotations

import argparse
import base64
import gzip
import hashlib
import json
import plistlib
import random
import shutil
import sqlite3
import statistics
import string
import struct
import subprocess
import time
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmark_app import AppWriter

SEED = "Bokume-ravito-7352"
MEGABYTE = 10**6
RANDOM = random.Random(7)
WORDS = ["".join(RANDOM.choices("etaoinshrdlucmfwypvbgk", k=RANDOM.randint(2, 9))) for _ in range(4000)]
PHRASES = [" ".join(RANDOM.choices(WORDS, k=RANDOM.randint(5, 25))) for _ in range(10_000)]
# Stored encoded, so that finding it shows that the input was decoded to its end.
PLANTED = gzip.compress(json.dumps({"padding": " " * 100, "password": SEED}).encode())


def record() -> dict[str, object]:
    return {
        "uuid": RANDOM.randbytes(16).hex(),
        "created": RANDOM.getrandbits(41),
        "caption": RANDOM.choice(PHRASES),
        "avatar": f"https://media.example.org/{RANDOM.choice(WORDS)}/{RANDOM.getrandbits(32)}.png",
    }


def write_database(path: Path, size: int) -> None:
    rows = [(RANDOM.choice(PHRASES), json.dumps(record())) for _ in range(10_000)]
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA journal_mode = OFF; CREATE TABLE posts(title, details)")
        while path.stat().st_size < size:
            with database:
                database.executemany("INSERT INTO posts VALUES (?, ?)", rows)
        with database:
            database.execute("INSERT INTO posts VALUES ('last', ?)", [PLANTED])


def write_container(root: Path, size: int) -> None:
    """By size: half pictures, 30% databases, 15% JSON and 5% property lists."""
    caches = root / "Library/Caches"
    caches.mkdir(parents=True)
    for unit in range(size // (10 * MEGABYTE)):
        write_database(caches / f"{unit}.sqlite", 3 * MEGABYTE)
        for number in range(50):
            (caches / f"{unit}-{number}.heic").write_bytes(b"\0\0\0\x18ftypheic" + RANDOM.randbytes(100_000))
            (caches / f"{unit}-{number}.json").write_text(json.dumps([record() for _ in range(120)]))
            feed = [record() for _ in range(50)]
            (caches / f"{unit}-{number}.plist").write_bytes(plistlib.dumps(feed, fmt=plistlib.FMT_BINARY))


def write_zip(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder))


def write_log(path: Path, size: int) -> None:
    block = "".join(f"2026-01-05 10:00:00 INFO {phrase}\n" for phrase in PHRASES).encode()
    with gzip.open(path, "wb", compresslevel=1) as log:
        for _ in range(size // len(block) + 1):
            log.write(block)
        log.write(b"sent " + base64.b64encode(PLANTED) + b"\n")


def write_backup(root: Path) -> None:
    """100,000 files of 1,000 apps."""
    root.mkdir()
    (root / "Manifest.plist").write_bytes(plistlib.dumps({"IsEncrypted": False}))
    with closing(sqlite3.connect(root / "Manifest.db")) as manifest, manifest:
        manifest.execute("CREATE TABLE Files(fileID TEXT PRIMARY KEY, domain, relativePath, flags, file)")
        manifest.execute("CREATE INDEX FilesDomainIdx ON Files(domain)")
        for number in range(100_000):
            domain, path = f"AppDomain-com.maker{number // 100}.app", f"Documents/{number}"
            name = hashlib.sha1(f"{domain}-{path}".encode()).hexdigest()
            (root / name[:2]).mkdir(exist_ok=True)
            (root / name[:2] / name).write_bytes(PLANTED)
            manifest.execute("INSERT INTO Files VALUES (?, ?, ?, 1, NULL)", [name, domain, path])


def write_shut_container(root: Path) -> None:
    """100 values that no key opens, in the shapes of GCM, CBC, CryptoJS and RNCryptor."""
    shapes = [(b"", 77), (b"", 96), (b"Salted__", 72), (b"\3\1", 112)]
    values = {f"v{n}": shapes[n % 4][0] + RANDOM.randbytes(shapes[n % 4][1]) for n in range(100)}
    (root / "Library/Preferences").mkdir(parents=True)
    (root / "Library/Preferences/com.example.app.plist").write_bytes(plistlib.dumps({**values, "planted": PLANTED}))


def write_bundle(app: Path) -> None:
    """100 MB: 60 of code, 15 of literals and 25 of constants that all look like keys."""
    names = (
        f"{RANDOM.choice(WORDS)}{RANDOM.choice(WORDS).title()} {RANDOM.choice(PHRASES)[:30]}" for _ in range(370_000)
    )
    sections = {
        b"__text": RANDOM.randbytes(60 * MEGABYTE),
        b"__cstring": "\0".join(names).encode().ljust(15 * MEGABYTE, b"\0")[: 15 * MEGABYTE],
        b"__const": RANDOM.randbytes(25 * MEGABYTE),
    }
    offset, table = 4096, b""
    for name, content in sections.items():
        flags = {b"__text": 0x80000400, b"__cstring": 2}.get(name, 0)
        table += struct.pack("<16s16sQQI12xI12x", name, b"__TEXT", offset, len(content), offset, flags)
        offset += len(content)
    segment = struct.pack("<II16s8xQ8xQ8xI4x", 0x19, 72 + len(table), b"__TEXT", offset, offset, len(sections)) + table
    header = struct.pack("<II4xIII8x", 0xFEEDFACF, 0x0100000C, 2, 1, len(segment)) + segment
    app.mkdir()
    (app / "App").write_bytes(header.ljust(4096, b"\0") + b"".join(sections.values()))
    (app / "Info.plist").write_bytes(plistlib.dumps({"CFBundleIdentifier": "com.example.app"}))


def text_forms(value: str) -> list[str]:
    """What a careful tester would give ripgrep for one value: hex, base64 and the common digests."""
    data = value.encode()
    forms = [value, data.hex(), data.hex().upper()]
    for stored in (data, value.encode("utf-16-le")):
        forms += [base64.b64encode(bytes(shift) + stored).decode()[4:-4] for shift in range(3)]
    for digest in (hashlib.new(name, data).digest() for name in ("md5", "sha1", "sha256", "sha512")):
        forms += [digest.hex(), digest.hex().upper(), base64.b64encode(digest).decode().rstrip("=")]
    return forms


def write_leaky_files(root: Path) -> None:
    for number in range(100_000):
        folder = root / "Documents" / WORDS[number // 1000]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.json").write_text(json.dumps({"password": SEED}))


class Benchmark:
    def __init__(self, atrest: str, work: Path, runs: int) -> None:
        self.atrest, self.work, self.runs = atrest, work, runs
        work.mkdir(parents=True, exist_ok=True)

    def made(self, name: str, write: Callable[[Path], None]) -> Path:
        path, marker = self.work / name, self.work / f"{name}.done"
        if not marker.exists():
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
            write(path)
            marker.touch()
        return path

    def container(self, megabytes: int) -> Path:
        return self.made(f"container-{megabytes}", lambda path: write_container(path, megabytes * MEGABYTE))

    def measure(self, label: str, command: list[str], runs: int) -> tuple[float, str]:
        """Prints the median times and the highest peak, and returns the wall time and the output."""
        seconds, cpu, peaks, usage = [], [], [], self.work / "usage"
        for _ in range(runs):
            start = time.perf_counter()
            run = subprocess.run(["time", "-q", "-f%M %U %S", f"-o{usage}", *command], capture_output=True, text=True)
            seconds.append(time.perf_counter() - start)
            peak, user, system = usage.read_text().split()
            peaks.append(int(peak) // 1024)
            cpu.append(float(user) + float(system))
        times = f"{statistics.median(seconds):8.3f} s{statistics.median(cpu):8.2f} s of CPU"
        print(f"{label:44}{times}{max(peaks):6} MiB", flush=True)
        return statistics.median(seconds), run.stdout

    def scan(self, label: str, path: Path, *options: str, runs: int | None = None) -> float:
        command = [self.atrest, "scan", str(path), f"--seed=password={SEED}", "--format=json", *options]
        seconds, output = self.measure(label, command, runs or self.runs)
        report = json.loads(output)
        if any(gap["reason"] != "encrypted" for gap in report["gaps"]) or not report["seeds"][0]["findings"]:
            raise SystemExit(f"{label}: the seed was missed, or there are gaps")
        return seconds

    def sizes(self) -> None:
        for megabytes in (10, 100, 1000):
            path = self.container(megabytes)
            self.scan(f"{megabytes} MB container", path)
            self.scan(f"{megabytes} MB container, --no-detect", path, "--no-detect")
            if shutil.which("rg"):
                self.measure(f"{megabytes} MB container, rg", ["rg", "-uuuilF", SEED, str(path)], self.runs)

    def app(self) -> None:
        folder = self.made("app", lambda path: AppWriter(path, WORDS, PHRASES, PLANTED).write(units=10))
        letters = random.Random(3)
        others = ["".join(letters.choices(string.ascii_letters + string.digits, k=10 + n)) for n in range(19)]
        seeds = [f"--seed=value{number}={value}" for number, value in enumerate(others)]
        self.scan("an app of 260 MB", folder, *seeds)
        ours = self.scan("the same, --no-detect", folder, *seeds, "--no-detect")
        if shutil.which("rg"):
            forms = [f"-e{form}" for value in [SEED, *others] for form in text_forms(value)]
            theirs, _ = self.measure(
                "the same, rg with encoded forms", ["rg", "-uuualF", *forms, str(folder)], self.runs
            )
            print(f"  --no-detect takes {ours / theirs:.2f} times as long as rg")

    def findings(self) -> None:
        self.scan("100,000 files with a hit", self.made("leaky", write_leaky_files), runs=1)

    def cores(self) -> None:
        folder = self.container(1000)
        inputs = {
            "1000 MB container": folder,
            "the same as one zip": self.made("container.zip", lambda path: write_zip(path, folder)),
            "500 MB database": self.made("500.sqlite", lambda path: write_database(path, 500 * MEGABYTE)),
        }
        for label, path in inputs.items():
            one, two = (self.scan(f"{label}, --jobs {jobs}", path, f"--jobs={jobs}") for jobs in (1, 2))
            print(f"  two cores are {one / two:.2f} times as fast")

    def grep(self) -> None:
        folder = self.container(200)
        self.scan("200 MB container, scan", folder)
        for options in ([SEED], ["-i", SEED], ["[A-Z][a-z]+-[a-z]+-[0-9]{4}"], ["[A-Z]{2}[0-9]{20}"]):
            label = " ".join(options)
            self.measure(f"atrest grep {label}", [self.atrest, "grep", *options, str(folder)], self.runs)
            self.measure(f"grep -RnE {label}", ["grep", "-RnE", *options, str(folder)], self.runs)

    def keys(self) -> None:
        folder = self.made("shut", write_shut_container)
        self.scan("100 opaque places", folder)
        self.scan("the same with a bundle of 100 MB", folder, f"--evidence={self.made('App.app', write_bundle)}")

    def backup(self) -> None:
        self.scan("one app of a backup of 100,000 files", self.made("backup", write_backup), "--app=com.maker7.app")

    def huge(self) -> None:
        self.scan("2 GB log, gzipped", self.made("log.gz", lambda path: write_log(path, 2000 * MEGABYTE)), runs=1)
        self.scan("5 GB database", self.made("5000.sqlite", lambda path: write_database(path, 5000 * MEGABYTE)), runs=1)


def main() -> None:
    groups = ["sizes", "app", "findings", "cores", "grep", "keys", "backup", "huge"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("atrest", help="a release build")
    parser.add_argument("--only", action="append", choices=groups, help="run this group alone; can be repeated")
    parser.add_argument("--work", type=Path, default=Path(".build/benchmark"))
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    benchmark = Benchmark(options.atrest, options.work, options.runs)
    for group in options.only or groups:
        getattr(benchmark, group)()


if __name__ == "__main__":
    main()
