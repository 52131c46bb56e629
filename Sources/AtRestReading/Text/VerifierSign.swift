import AtRestSupport

/// What some text shows of a salted hash. It is asked of encoded runs only, so other values cost nothing.
package enum VerifierSign: Sendable, Comparable {
  case none
  /// A digest's length, in hex, padded or beside a separator.
  case digest
  case pbkdf2

  /// How far a key may be from the start of its string.
  private static let reach = 256

  @inline(__always) init(ofRun run: Range<Int>, in text: Bytes) {
    let before = text[run.lowerBound &- 1]
    let after = text[run.upperBound]
    // Passlib writes `.` for `+`, which breaks its runs.
    let mayBeField = before == "$" || (before == "." && text[0] == "$")
    if mayBeField && text.slice(run.lowerBound - Self.reach, run.upperBound).has(anyOf: ["pbkdf2"]) {
      self = .pbkdf2
      return
    }
    switch run.count {
    case 27, 40, 43, 64, 86, 128:
      self = after == "=" || Self.isSeparator(before) || Self.isSeparator(after) ? .digest : .none
    default:
      self = .none
    }
  }

  private static func isSeparator(_ byte: UInt8) -> Bool { byte == ":" || byte == "$" || byte == "|" }
}
