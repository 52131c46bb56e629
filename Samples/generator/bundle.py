"""The app's bundle, whose executable has the password of the wallet among its literals. It does not run."""

import struct
from pathlib import Path

from apple import binary_plist, write
from container import BUNDLE_ID, WALLET_PASSWORD

NAME = "PocketLedger"
LITERALS = [
    "Pocket Ledger",
    "https://api.example.com/v1/",
    "launchCount",
    "analyticsUser",
    "categories.json",
    "wallet.dat",
    WALLET_PASSWORD,
    "The wallet could not be opened.",
    "Write these words down and keep them safe.",
    "application:didFinishLaunchingWithOptions:",
]

MAGIC_64, ARM64, EXECUTABLE, SEGMENT_64 = 0xFEEDFACF, 0x0100000C, 2, 0x19
INSTRUCTIONS, STRINGS = 0x80000400, 2
READ_AND_EXECUTE = 5
RETURN = bytes.fromhex("c0035fd6")
BASE_ADDRESS, FIRST_SECTION = 0x1_0000_0000, 512


def write_bundle(root: Path) -> None:
    info = {
        "CFBundleIdentifier": BUNDLE_ID,
        "CFBundleExecutable": NAME,
        "CFBundleDisplayName": "Pocket Ledger",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": "4.1",
        "CFBundleVersion": "212",
    }
    write(root / "Info.plist", binary_plist(info))
    literals = "".join(f"{text}\0" for text in LITERALS).encode()
    write(root / NAME, executable([(b"__text", INSTRUCTIONS, RETURN * 4), (b"__cstring", STRINGS, literals)]))


def executable(sections: list[tuple[bytes, int, bytes]]) -> bytes:
    """A Mach-O file of one segment. Each section has a name, flags and content."""
    table, end = b"", FIRST_SECTION
    for name, flags, content in sections:
        table += struct.pack("<16s16sQQI12xI12x", name, b"__TEXT", BASE_ADDRESS + end, len(content), end, flags)
        end += len(content)
    extent = struct.pack("<4Q", BASE_ADDRESS, end, 0, end)
    access = struct.pack("<3I4x", READ_AND_EXECUTE, READ_AND_EXECUTE, len(sections))
    segment = struct.pack("<2I16s", SEGMENT_64, 72 + len(table), b"__TEXT") + extent + access + table
    header = struct.pack("<2I4x3I8x", MAGIC_64, ARM64, EXECUTABLE, 1, len(segment))
    return (header + segment).ljust(FIRST_SECTION, b"\0") + b"".join(content for _, _, content in sections)
