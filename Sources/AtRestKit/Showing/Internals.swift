import AtRestReading

/// Tells a store's own bookkeeping from what the app has put into it.
enum Internals {
  private static let tables: Set = ["Z_METADATA", "Z_MODELCACHE", "Z_PRIMARYKEY"]
  /// Of a full-text index, whose terms repeat the text that it covers.
  private static let indexColumns: Set = [
    "segdir.level", "segdir.idx", "segdir.start_block", "segdir.leaves_end_block", "segdir.end_block", "segdir.root",
    "segments.blockid", "segments.block", "docsize.docid", "docsize.size", "docsize.id", "docsize.sz", "idx.segid",
    "idx.term", "idx.pgno",
  ]
  private static let cacheColumns: Set = ["entry_ID", "version", "hash_value", "storage_policy", "isDataOnFS"]
  private static let archiverKeys: Set = [
    "$class", "$classname", "$classes", "$classhints", "NS.special", "NS.minimalCapacity", "NS.rangeval.length",
    "NS.rangeval.location", "NSAttributeInfo",
  ]

  static func include(_ shown: ShownValue) -> Bool {
    let trail = shown.trail
    // A deleted term is all that may be left of its row.
    if trail.last?.format == "fts" { return !shown.isDeleted }
    if let url = trail.firstIndex(where: { $0.role == .url }), isCacheSlot(shown, below: url) { return true }
    return trail.contains { step in
      step.isCell ? isBookkeeping(cell: step) : isBookkeeping(step)
    }
  }

  /// Whether a value below an exchange is its response's status, which has only a numbered slot.
  static func isStatus(_ shown: ShownValue, below url: Int) -> Bool {
    let steps = shown.trail[(url + 1)...]
    return steps.count == 2 && steps.first?.name == "response" && steps.last?.number ?? .max <= 3
      && (100..<600).contains(Int(shown.value) ?? 0)
  }

  private static func isBookkeeping(cell: OwnedStep) -> Bool {
    if cell.format == "realm" { return cell.owner == "metadata" || cell.owner == "pk" }
    if cell.owner.hasPrefix("cfurl_cache_") {
      return cacheColumns.contains(cell.name) || cell.owner == "cfurl_cache_schema_version"
    }
    if cell.name == "Z_ENT" || cell.name == "Z_OPT" { return true }
    if cell.owner.hasPrefix("sqlite_") || tables.contains(cell.owner) { return true }
    guard let underscore = cell.owner.utf8.lastIndex(of: UInt8(ascii: "_")) else { return false }
    return indexColumns.contains("\(cell.owner[underscore...].dropFirst()).\(cell.name)")
  }

  private static func isBookkeeping(_ step: OwnedStep) -> Bool {
    switch step.role {
    case .key: archiverKeys.contains(step.name) || step.name == "_CFURLStringType"
    case .part: step.name == "sqlite_master" || (step.format == "cookies" && step.name == "settings")
    default: false
    }
  }

  private static func isCacheSlot(_ shown: ShownValue, below url: Int) -> Bool {
    let steps = shown.trail[(url + 1)...]
    guard let first = steps.first, first.role == .part else { return false }
    if first.name == "URL" { return steps.count == 1 && shown.trail[url].name.hasSuffix(shown.value) }
    guard first.format == "url-cache", first.name == "request" || first.name == "response" else { return false }
    return steps.count == 2 && !isStatus(shown, below: url)
  }
}
