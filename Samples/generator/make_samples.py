#!/usr/bin/env python3
"""Writes the files in Samples again. The app, Pocket Ledger, and its user are invented."""

import json
import shutil
from pathlib import Path

from backup import write_backup
from bundle import write_bundle
from container import SEEDS, write_container

SAMPLES = Path(__file__).resolve().parent.parent


def main() -> None:
    for name in ("container", "backup", "PocketLedger.app"):
        shutil.rmtree(SAMPLES / name, ignore_errors=True)
    write_container(SAMPLES / "container")
    write_backup(SAMPLES / "container", SAMPLES / "backup")
    write_bundle(SAMPLES / "PocketLedger.app")
    seeds = [{"name": name, "value": value, "kind": kind} for name, (value, kind) in SEEDS.items()]
    (SAMPLES / "seeds.json").write_text(json.dumps(seeds, indent=2) + "\n")


if __name__ == "__main__":
    main()
