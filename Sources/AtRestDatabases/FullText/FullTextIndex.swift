import AtRestReading
import AtRestSupport

/// An FTS3, FTS4 or FTS5 table, as its shadow tables and its `CREATE VIRTUAL TABLE` describe it.
struct FullTextIndex {
  enum Version {
    /// FTS4 has the same index.
    case fts3
    case fts5
  }

  let name: String
  let version: Version
  /// In lower case. Nil if the definition cannot be read.
  private let options: [String: String]?

  init(name: String, version: Version, definition: String?) {
    self.name = name
    self.version = version
    options = definition.map(Self.options)
  }

  /// Nil unless `table` is the one with an index's leaves.
  init?(holding table: SQLiteTable, in context: SQLiteContext, with sink: ValueSink) throws {
    guard let underscore = table.name.lastIndex(of: "_") else { return nil }
    let name = String(table.name[..<underscore])
    let version: Version
    switch table.name[underscore...] {
    case "_data" where table.columns == ["id", "block"] && context.has(table: name + "_idx", columns: "segid"):
      version = .fts5
    case "_segments" where table.columns == ["blockid", "block"] && context.has(table: name + "_segdir"):
      version = .fts3
    case "_segdir" where context.has(table: table.name, columns: "leaves_end_block", "root"):
      version = .fts3
    default:
      return nil
    }
    let sql = try context.lookUp("SELECT sql FROM sqlite_master WHERE name = ?", .text(name), with: sink) {
      $0[0].string
    }
    self.init(name: name, version: version, definition: sql)
  }

  /// Without that, its lists of rows could be misread.
  var isDefinitionKnown: Bool { options != nil }
  var hasPositions: Bool { options?["detail"] != "none" }
  /// FTS4's prefixes look like words.
  var hasUnmarkedPrefixes: Bool { version == .fts3 && options?["prefix"] != nil }
  var isDescending: Bool { options?["order"] == "desc" }

  /// The tables that have a row for each row of the index, the one with its text first.
  var rowTables: [(name: String, idColumn: String)] {
    let sizes = (name + "_docsize", "rowid")
    guard let content = options?["content"] else { return [(name + "_content", "rowid"), sizes] }
    return [(content, options?["content_rowid"] ?? "rowid"), sizes]
  }

  /// FTS5 gives other records small ids, or sets a bit between the segment's number and the page's.
  func mayBeLeaf(rowID: Int64?) -> Bool {
    guard version == .fts5, let rowID else { return true }
    return (1...0xFFFF).contains(rowID >> 37) && rowID >> 31 & 0x3F == 0
  }

  /// An FTS5 term starts with a byte that tells words from their prefixes. A prefix says nothing more, and is nil.
  func word(of term: Bytes) -> Bytes? {
    guard version == .fts5 else { return term }
    return term[0] == "0" ? term.from(1) : nil
  }

  private static func options(in sql: String) -> [String: String] {
    let arguments = sql.lowercased().drop { $0 != "(" }.split { "(,)".contains($0) }
    var options: [String: String] = [:]
    for argument in arguments {
      let sides = argument.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
      guard sides.count == 2 else { continue }
      let words = sides.map { $0.filter { !"'\"`[]".contains($0) }.split(whereSeparator: \.isWhitespace) }
      options[words[0].joined(separator: " ")] = words[1].joined(separator: " ")
    }
    return options
  }
}
