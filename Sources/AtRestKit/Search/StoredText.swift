import AtRestSupport

/// A match as it lies in the store, which need not be how the seed was typed.
struct StoredText: Sendable, Hashable {
  private static let mostContext = 40

  let match: String
  /// The match within its line, with `…` where that was cut.
  let inContext: String

  init(_ match: String) {
    self.match = match
    inContext = match
  }

  init(_ match: String, at range: Range<Int>, in text: Bytes) {
    self.match = match
    let isInLine = { (byte: UInt8) in byte != "\n" && byte != "\r" }
    var before = text.slice(range.lowerBound - Self.mostContext, range.lowerBound)
    before = before.from(before.skipBack(from: before.count, while: isInLine))
    before = before.from(before.skip(from: 0, while: \.continuesCharacter))
    var end = text.upTo(range.upperBound + Self.mostContext).skip(from: range.upperBound, while: isInLine)
    while end > range.upperBound && text[end].continuesCharacter { end -= 1 }
    let start = range.lowerBound - before.count
    let opening = start > 0 && isInLine(text[start - 1]) ? "…" : ""
    let closing = end < text.count && isInLine(text[end]) ? "…" : ""
    inContext = opening + before.string + match + text.slice(range.upperBound, end).string + closing
  }

  /// Nil if the bytes are no text. Wide text in Latin letters is text without its NULs.
  static func text(of bytes: [UInt8]) -> String? {
    let narrow = bytes.filter { $0 != 0 }
    guard narrow.allSatisfy({ $0 >= 0x20 || $0.isWhitespace }) else { return nil }
    return String(validating: narrow, as: UTF8.self)
  }
}

extension UInt8 {
  var continuesCharacter: Bool { self & 0xC0 == 0x80 }
}
