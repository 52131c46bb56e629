import AtRestReading
import AtRestSupport

/// An FTS3, FTS4 or FTS5 table, as its shadow tables and its `CREATE VIRTUAL TABLE` describe it.
struct FullTextIndex {
  enum Version {
    /// FTS4 has the same index.
    case fts3
    case fts5
  }

  private static let optionNames: Set = [
    "content", "content_rowid", "contentless_delete", "contentless_unindexed", "columnsize", "detail", "prefix",
    "tokenize", "tokendata", "locale", "order", "matchinfo", "notindexed", "languageid", "compress", "uncompress",
  ]

  let name: String
  let version: Version
  /// In lower case. Nil if the definition cannot be read.
  private let options: [String: String]?

  init(name: String, version: Version, definition: String?) {
    self.name = name
    self.version = version
    options = definition.flatMap(Self.options)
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

  /// Nil where SQLite may read it in another way: it allows comments, and names and values that are cut short.
  private static func options(in sql: String) -> [String: String]? {
    guard !sql.contains("/*"), !sql.contains("--") else { return nil }
    let arguments = sql.lowercased().drop { $0 != "(" }.split { "(,)".contains($0) }
    var options: [String: String] = [:]
    for argument in arguments {
      let sides = argument.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
      guard sides.count == 2 else { continue }
      let words = sides.map { $0.filter { !"'\"`[]".contains($0) }.split(whereSeparator: \.isWhitespace) }
      // A tokenizer's own arguments come after its name, in the same argument.
      guard words[0].count == 1 else { continue }
      options[String(words[0][0])] = words[1].joined(separator: " ")
    }
    let isDetailKnown = ["full", "column", "none"].contains(options["detail"] ?? "full")
    return isDetailKnown && options.keys.allSatisfy(optionNames.contains) ? options : nil
  }
}
