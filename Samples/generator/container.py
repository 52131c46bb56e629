"""The data container of an invented app that makes the usual mistakes."""

import base64
import gzip
import hashlib
import json
from pathlib import Path

from apple import URLCache, archived, binary_plist, running_database, write
from realm import realm_file
from rncryptor import encrypted
from snapshot import snapshot_png

BUNDLE_ID = "com.example.pocketledger"

# By name: the value and its kind.
SEEDS = {
    "password": ("Bokume-ravito-7352", "password"),
    "card": ("4111117305928467", "card"),
    "email": ("tesuva.nokire@example.com", "email"),
    "note": ("dupakorizemu", "other"),
    "phone": ("+44 7700 900461", "phone"),
    "recovery-phrase": ("gafo lume sitra vonu keba", "key"),
}
# Issued by the server, so only a detector can find it.
TOKEN = "sample-Xq7Lm2Vt9Rb4Kw8Zp3Hd6Nf5"
# A constant of the app, which is in its bundle and nowhere in its container.
WALLET_PASSWORD = "Lg7$wQ2mZx9pKd4Tr"
VALUES = {name: value for name, (value, _) in SEEDS.items()}


def write_container(root: Path) -> None:
    metadata = {"MCMMetadataIdentifier": BUNDLE_ID, "MCMMetadataContentClass": 2}
    write(root / ".com.apple.mobile_container_manager.metadata.plist", binary_plist(metadata))
    write_preferences(root / f"Library/Preferences/{BUNDLE_ID}.plist")
    write_ledger(root / "Library/Application Support/Ledger.sqlite")
    write_url_cache(root / f"Library/Caches/{BUNDLE_ID}/Cache.db")
    write_log(root / "Library/Caches/Logs/ledger.log")
    contacts = {"name": ["Landlord", "Me"], "mobile": ["", VALUES["phone"]]}
    write(root / "Documents/default.realm", realm_file("Contact", contacts, deleted="Old flatmate"))
    screen = snapshot_png(["Pocket Ledger", "Signed in as", VALUES["email"]])
    write(root / f"Library/SplashBoard/Snapshots/sceneID_{BUNDLE_ID}-default/screen@2x.png", screen)
    write(root / "Documents/categories.json", json.dumps({"categories": ["Food", "Rent", "Travel"]}).encode())
    wallet = json.dumps({"currency": "EUR", "words": VALUES["recovery-phrase"]})
    write(root / "Documents/wallet.dat", encrypted(wallet.encode(), WALLET_PASSWORD))


def write_preferences(path: Path) -> None:
    session = archived("PLSession", {"version": 2}, {"label": "Persönlich", "secret": VALUES["password"]})
    analytics_id = hashlib.sha256(VALUES["email"].encode()).hexdigest()
    write(path, binary_plist({"launchCount": 4, "session": session, "analyticsUser": analytics_id}))


def write_ledger(path: Path) -> None:
    """A Core Data store. The card was removed in the app, which leaves it in the write-ahead log."""
    card = " ".join(VALUES["card"][start : start + 4] for start in range(0, 16, 4))
    with running_database(path) as database:
        database.executescript(
            """
            CREATE TABLE Z_METADATA (Z_VERSION INTEGER PRIMARY KEY, Z_UUID VARCHAR, Z_PLIST BLOB);
            CREATE TABLE Z_PRIMARYKEY (Z_ENT INTEGER PRIMARY KEY, Z_NAME VARCHAR, Z_SUPER INTEGER, Z_MAX INTEGER);
            CREATE TABLE ZCARD (Z_PK INTEGER PRIMARY KEY, Z_ENT INTEGER, Z_OPT INTEGER, ZNUMBER VARCHAR);
            CREATE TABLE ZEXPENSE (Z_PK INTEGER PRIMARY KEY, Z_ENT INTEGER, Z_OPT INTEGER, ZAMOUNT REAL, ZNOTE TEXT);
            INSERT INTO Z_PRIMARYKEY VALUES (1, 'Card', 0, 1), (2, 'Expense', 0, 2);
            """
        )
        expenses = [(4.2, "Coffee"), (38.5, f"Dinner, {VALUES['note']}")]
        database.executemany("INSERT INTO ZEXPENSE VALUES (NULL, 2, 1, ?, ?)", expenses)
        database.execute("INSERT INTO ZCARD VALUES (1, 1, 1, ?)", [card])
        database.execute("DELETE FROM ZCARD WHERE Z_PK = 1")


def write_url_cache(path: Path) -> None:
    sign_in = {"device": {"model": "iPhone15,2", "system": "17.4"}, "client": "ios", "pw": VALUES["password"]}
    with running_database(path) as database:
        cache = URLCache(database)
        body = gzip.compress(json.dumps(sign_in).encode(), mtime=0)
        cache.add("https://api.example.com/v1/session", {"Content-Encoding": "gzip"}, body, b'{"ok": true}')
        cache.add(
            "https://api.example.com/v1/rates",
            {"Authorization": f"Bearer {TOKEN}"},
            None,
            b'{"EUR": 1.17, "USD": 1.27}',
        )


def write_log(path: Path) -> None:
    profile = base64.b64encode(json.dumps({"plan": "free", "msisdn": "447700900461"}).encode()).decode()
    lines = ["09:41:00 launch", "09:41:02 signed in", f"09:41:03 synced profile={profile}", "09:43:10 background"]
    write(path, "".join(f"2026-01-12 {line}\n" for line in lines).encode())
