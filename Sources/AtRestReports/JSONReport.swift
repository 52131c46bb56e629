import AtRestModel

// The JSON form of a report. These names are a contract: add to them, but never rename or remove one.

extension Report: JSONWritable {
  package var json: JSON {
    .of([
      "schemaVersion": schemaVersion,
      "tool": JSON.of(["name": "atrest", "version": atrestVersion]),
      "containers": containers, "seeds": seeds, "findings": findings, "gaps": gaps,
      "notes": notes, "warnings": warnings, "errors": errors, "checklist": checklist,
      "changes": changes.map { JSON.of(["container": $0.container, "path": $0.path, "change": $0.change.rawValue]) },
      "exclusions": exclusions.map { JSON.of(["container": $0.container, "path": $0.path, "pattern": $0.pattern]) },
      "shard": shard.map {
        JSON.of([
          "number": $0.number, "count": $0.count, "containersInAll": $0.containersInAll,
          "unusedEvidence": $0.unusedEvidence,
        ])
      },
    ])
  }
}

extension ContainerSummary: JSONWritable {
  package var json: JSON {
    .of([
      "id": id, "input": input, "root": root, "kind": kind.rawValue, "files": files, "bytes": bytes,
      "app": app, "coverage": coverage.map(\.rawValue),
      "formats": JSON.object(formats.sorted(by: <).map { ($0.key, $0.value.json) }),
    ])
  }
}

extension SeedSummary: JSONWritable {
  package var json: JSON {
    .of(["name": name, "kind": kind.rawValue, "findings": findings, "expected": expected, "weakMatches": weakMatches])
  }
}

extension Finding: JSONWritable {
  package var json: JSON {
    .of([
      "fingerprint": fingerprint, "rule": rule, "title": title, "concerns": concerns.map(\.rawValue),
      "severity": severity.rawValue,
      "seed": seed, "kind": kind?.rawValue, "input": input, "container": container, "containerRoot": containerRoot,
      "path": path,
      "location": location,
      "trail": trail.map { step in
        step.at.map { JSON.of(["format": step.format, "at": $0]) } ?? .of(["format": step.format])
      },
      "storedIn": storedIn.map { JSON.of(["file": $0.file, "offset": $0.offset]) },
      "state": state.rawValue, "copies": copies, "otherPaths": otherPaths, "excerpt": excerpt,
      "backup": backup, "protection": protection, "fileSharing": fileSharing, "thirdParty": thirdParty,
      "detail": detail, "baseline": baseline?.rawValue, "accepted": accepted, "causedByTest": causedByTest,
      "readableBy": readableBy, "fix": fix, "references": references, "showCommand": showCommand,
      "thumbnail": thumbnail,
    ])
  }
}

extension BackupExposure: JSONWritable {
  package var json: JSON { .of(["status": status.rawValue, "basis": basis.rawValue, "reason": reason]) }
}

extension ProtectionExposure: JSONWritable {
  package var json: JSON {
    .of(["class": self.class.rawValue, "expected": expected?.rawValue, "basis": basis.rawValue, "reason": reason])
  }
}

extension Gap: JSONWritable {
  package var json: JSON {
    .of(["input": input, "container": container, "path": path, "reason": reason.rawValue, "detail": detail])
  }
}

extension ChecklistItem: JSONWritable {
  package var json: JSON {
    .of(["title": title, "status": status.rawValue, "detail": detail, "references": references])
  }
}
