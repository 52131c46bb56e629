import AtRestReading
import AtRestSupport

/// Couchbase Lite 2 to 4: each document's properties are put under its collection, and labelled with its id.
struct CouchbaseDialect: SQLiteDialect {
  private static let longestID = 256

  func rowReader(for table: SQLiteTable, in context: SQLiteContext, with sink: ValueSink) throws
    -> SQLiteRowReader?
  {
    guard let documents = DocumentTable(name: table.name), let id = table.column("key"),
      let flags = table.column("flags"), let body = table.column("body")
    else { return nil }
    let extra = table.column("extra")
    let sql = "SELECT body FROM kv_info WHERE CAST(key AS TEXT) = 'SharedKeys'"
    let sharedKeys = try context.lookUp(sql, with: sink) { $0[0].bytes.map(SharedKeys.init) } ?? SharedKeys()
    return { record, sink in
      let document = Document(walker: FleeceWalker(sharedKeys: sharedKeys, sink: sink))
      let note = record[id].bytes.flatMap { $0.count <= Self.longestID ? $0 : nil } ?? .empty
      func read() throws {
        for column in record.fields.indices {
          guard column == body || column == extra, let value = record.value(column), !value.bytes.isEmpty else {
            try record.handOver(column, with: sink)
            continue
          }
          try documents.collection.withBytes { name in
            try sink.at(.part(Step.couchbase, name, note: note).identifiedByNote(RowKey.isName(note))) {
              try document.read(value, isBody: column == body)
            }
          }
        }
      }
      let isDeleted = documents.holdsDeleted || (record[flags].integer ?? 0) & 1 != 0
      try isDeleted ? sink.within(.deleted, read) : read()
    }
  }
}

/// What the name of a table of documents says: `kv_default` or `kv_.<collection>`, with `del_` for deleted ones.
private struct DocumentTable {
  let collection: String
  let holdsDeleted: Bool

  init?(name table: String) {
    guard table.hasPrefix("kv_") else { return nil }
    holdsDeleted = table.hasPrefix("kv_del_")
    let rest = table.dropFirst(holdsDeleted ? "kv_del_".count : "kv_".count)
    guard rest == "default" || rest.hasPrefix(".") else { return nil }
    // SQLite ignores the case of a table's name, so capitals are marked with a backslash.
    collection = rest == "default" ? "_default" : rest.dropFirst().filter { $0 != "\\" }
  }
}

private struct Document {
  let walker: FleeceWalker
  private var sink: ValueSink { walker.sink }

  /// In version 2 the body is a tree of revisions. Later it is the current one, and `extra` has the others.
  func read(_ value: Value, isBody: Bool) throws {
    try sink.visit(value) {
      try sink.within(.layer) {
        guard var tree = RevisionTree(value.bytes) else { return try read(revision: value.bytes, isLive: isBody) }
        try carvingOnDamage(value.bytes) {
          while let revision = try tree.next() { try read(revision: revision.body, isLive: revision.isLive) }
        }
      }
    }
  }

  private func read(revision bytes: Bytes, isLive: Bool) throws {
    if isLive { return try read(properties: bytes) }
    try sink.at(.position(Step.couchbase, "old revision")) {
      try sink.within(.deleted) { try read(properties: bytes) }
    }
  }

  private func read(properties bytes: Bytes) throws {
    try carvingOnDamage(bytes) {
      if let root = Fleece(root: bytes), root.kind == .dictionary || root.kind == .array {
        return try walker.walk(root)
      }
      guard bytes.looksLikeText else { throw ReadError.damaged("a document is not Fleece") }
      try sink.text(bytes)
    }
  }

  private func carvingOnDamage(_ bytes: Bytes, _ body: () throws -> Void) throws {
    do {
      try body()
    } catch let error as ReadError {
      sink.report(ReadError(error.reason, "Couchbase Lite: \(error)"))
      try sink.salvage(Value(bytes, .bytes), isText: false)
    }
  }
}
