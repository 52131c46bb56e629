"""An unencrypted Finder backup that holds the sample container."""

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

from apple import archived, binary_plist, write
from container import BUNDLE_ID, VALUES

NOT_BACKED_UP = ("Library/Caches/", "Library/SplashBoard/")
NONE, UNTIL_FIRST_UNLOCK = 4, 3


def write_backup(container: Path, root: Path) -> None:
    files = [
        (f"AppDomain-{BUNDLE_ID}", path, (container / path).read_bytes(), UNTIL_FIRST_UNLOCK)
        for path in sorted(str(item.relative_to(container)) for item in container.rglob("*") if item.is_file())
        if path.startswith(("Documents/", "Library/")) and not path.startswith(NOT_BACKED_UP)
    ]
    # The app's widget has to show something while the phone is locked.
    widget = binary_plist({"lastNote": VALUES["note"]})
    files.append((f"AppDomainGroup-group.{BUNDLE_ID}", f"Library/Preferences/group.{BUNDLE_ID}.plist", widget, NONE))

    write(root / "Manifest.plist", binary_plist({"IsEncrypted": False, "Version": "10.0"}))
    write(root / "Status.plist", binary_plist({"SnapshotState": "finished"}))
    with closing(sqlite3.connect(root / "Manifest.db", isolation_level=None)) as manifest:
        manifest.execute("CREATE TABLE Files (fileID TEXT PRIMARY KEY, domain, relativePath, flags INTEGER, file BLOB)")
        for domain, path, content, protection in files:
            file_id = hashlib.sha1(f"{domain}-{path}".encode()).hexdigest()
            write(root / file_id[:2] / file_id, content)
            record = archived("MBFile", {"Size": len(content), "ProtectionClass": protection}, {"RelativePath": path})
            manifest.execute("INSERT INTO Files VALUES (?, ?, ?, 1, ?)", [file_id, domain, path, record])
