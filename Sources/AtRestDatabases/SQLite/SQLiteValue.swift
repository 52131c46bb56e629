import AtRestSupport

/// One field of a row. Its bytes are borrowed until the next row.
package enum SQLiteValue {
  case null
  case integer(Int64)
  case real(Double)
  /// In UTF-8, whatever the database's encoding, unless the app stored binary data as text.
  case text(Bytes)
  case blob(Bytes)

  /// The bytes of a text or a blob.
  package var bytes: Bytes? {
    switch self {
    case .text(let bytes), .blob(let bytes): bytes
    case .null, .integer, .real: nil
    }
  }

  package var string: String? { bytes?.string }

  package var integer: Int64? {
    if case .integer(let number) = self { number } else { nil }
  }

  package var isNull: Bool {
    if case .null = self { true } else { false }
  }
}
