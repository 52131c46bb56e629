import AtRestReading
import AtRestSupport

/// What a location says of a row besides its number.
struct RowNote {
  static var none: RowNote { RowNote(.empty) }

  let text: Bytes
  let identifiesPlace: Bool

  init(_ text: Bytes, identifiesPlace: Bool = false) {
    self.text = text
    self.identifiesPlace = identifiesPlace
  }
}

/// One row, live or deleted. The same object is filled again for the next, so nothing may keep it.
final class SQLiteRecord {
  /// Nil where it is not known which table the row was in.
  @exclusivity(unchecked) var table: SQLiteTable?
  @exclusivity(unchecked) var rowID: Int64?
  @exclusivity(unchecked) var fields: [SQLiteValue] = []
  /// Whether every field that was stored could be read.
  @exclusivity(unchecked) var isWhole = true
  @exclusivity(unchecked) var sieve: Sieve?
  /// What the sieve makes of the columns of the table that was asked about last.
  @exclusivity(unchecked) private var names: (table: SQLiteTable?, columns: [Sieve.Name]) = (nil, [])
  @exclusivity(unchecked) private var areBlobsSearched = false
  @exclusivity(unchecked) private var isTextSearched = false

  /// A field that is not there is null.
  subscript(column: Int?) -> SQLiteValue {
    guard let column, fields.indices.contains(column) else { return .null }
    return fields[column]
  }

  /// A record on one page lies in one piece in its file, though text does so only in the file's encoding.
  func setSearched(_ isOnOnePage: Bool, in image: SQLiteImage) {
    areBlobsSearched = isOnOnePage && image.files.areSearched
    isTextSearched = areBlobsSearched && image.encoding == nil
  }

  /// Names a record that was read from a page, and fills in the column that its row id stands for.
  func assign(to table: SQLiteTable) {
    self.table = table
    if let column = table.rowIDColumn, column < fields.count, let rowID { fields[column] = .integer(rowID) }
  }

  /// A live row lacks the columns that were added after it.
  func addDefaults(of table: SQLiteTable) {
    while isWhole && fields.count < table.columnBytes.count {
      fields.append(table.defaultValue(ofColumn: fields.count))
    }
  }

  /// A text or a blob as a value, for a dialect to hand over at a place of its own.
  @inline(__always) func value(_ column: Int) -> Value? {
    var value: Value
    switch self[column] {
    case .text(let bytes):
      // Apps store binary data as text too. The sink takes a closer look at whatever is in doubt.
      let isText = bytes.upTo(32).looksLikeText && bytes.firstIndex(of: 0) == nil
      value = Value(bytes, isText ? .text : .bytes, isCopyOfSearchedBytes: isTextSearched)
    case .blob(let bytes): value = Value(bytes, .bytes, isCopyOfSearchedBytes: areBlobsSearched)
    case .null, .integer, .real: return nil
    }
    value.holdsNoCandidate = sieve?.holdsNoCandidate(value.bytes) ?? false
    return value
  }

  /// Hands over every field at `table.column`.
  func handOver(note: RowNote = .none, with sink: ValueSink) throws {
    for column in 0..<fields.count { try handOver(column, note: note, with: sink) }
  }

  @inline(__always) func handOver(_ column: Int, note: RowNote = .none, with sink: ValueSink) throws {
    switch self[column] {
    case .null:
      break
    case .integer(let number):
      if wantsNumber(in: column, note: note, sink) {
        try at(column, note: note, with: sink) { try sink.integer(number) }
      }
    case .real(let number):
      if wantsNumber(in: column, note: note, sink) { try at(column, note: note, with: sink) { try sink.real(number) } }
    case .text, .blob:
      guard let value = value(column), !value.bytes.isEmpty else { return }
      if case .text = value.kind, let (sieve, name) = sieve(for: column, note: note, sink),
        sieve.drops(text: value.bytes, under: name, sink)
      {
        return
      }
      try at(column, note: note, with: sink) { try sink.visit(value) }
    }
  }

  @inline(__always) private func wantsNumber(in column: Int, note: RowNote, _ sink: ValueSink) -> Bool {
    sink.wants.numbers && sieve(for: column, note: note, sink).map { $0.dropsNumber(under: $1) } != true
  }

  @inline(__always) private func sieve(for column: Int, note: RowNote, _ sink: ValueSink) -> (Sieve, Sieve.Name)? {
    guard let sieve, !note.identifiesPlace else { return nil }
    if table !== names.table { names = (table, table?.columnBytes.map { sieve.name($0, sink) } ?? []) }
    return (sieve, column < names.columns.count ? names.columns[column] : .none)
  }

  /// Runs `body` at `table.column`, or at as much of that as is known.
  @inline(__always) func at(_ column: Int, note: RowNote = .none, with sink: ValueSink, _ body: () throws -> Void)
    throws
  {
    guard let table, column < table.columnBytes.count, !table.columnBytes[column].isEmpty else {
      return try atUnnamed(column, with: sink, body)
    }
    let row = rowID.map(Int.init) ?? Step.noNumber
    let step = Step.key("sqlite", table.columnBytes[column], owner: table.nameBytes, row: row, note: note.text)
    try sink.at(note.identifiesPlace ? step.identifiedByNote(true) : step, body)
  }

  private func atUnnamed(_ column: Int, with sink: ValueSink, _ body: () throws -> Void) throws {
    let step = Step.position("sqlite", "column", column + 1)
    guard let table else { return try sink.at(step, body) }
    try sink.at(.part("sqlite", table.nameBytes)) { try sink.at(step, body) }
  }
}
