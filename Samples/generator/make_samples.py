#!/usr/bin/env python3
"""Writes the files in Samples again. The app, Pocket Ledger, and its user are invented."""

import json
import shutil
from pathlib import Path

from container import SEEDS, write_container

SAMPLES = Path(__file__).resolve().parent.parent


def main() -> None:
    shutil.rmtree(SAMPLES / "container", ignore_errors=True)
    write_container(SAMPLES / "container")
    seeds = [{"name": name, "value": value, "kind": kind} for name, (value, kind) in SEEDS.items()]
    (SAMPLES / "seeds.json").write_text(json.dumps(seeds, indent=2) + "\n")


if __name__ == "__main__":
    main()
