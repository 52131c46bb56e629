import AtRestSupport

/// A constant as SQL writes it. It is not given to libsqlite3 to work out, since a file could put any expression there.
struct SQLiteLiteral {
  let value: SQLiteValue
  private let storage = ByteBuffer()

  init(_ sql: Bytes) {
    let words: [String: SQLiteValue] = ["null": .null, "true": .integer(1), "false": .integer(0)]
    let text = sql.string.lowercased()
    if let plain = words[text] ?? Int64(text).map(SQLiteValue.integer) ?? Double(text).map(SQLiteValue.real) {
      value = plain
    } else if text.hasPrefix("x'") {
      Hex.decode(sql, into: storage)
      value = .blob(storage.bytes)
    } else {
      // A name counts as a string here, with quotes or without.
      let quote = sql[0] == "'" || sql[0] == "\"" ? sql[0] : nil
      var index = quote == nil ? 0 : 1
      while index < sql.count - (quote == nil ? 0 : 1) {
        storage.append(sql[index])
        index += sql[index] == quote ? 2 : 1
      }
      value = .text(storage.bytes)
    }
  }
}
