import AtRestReading
import AtRestSupport

/// Some matches in the text around them: a line, a value, or a piece of a long one.
package struct MatchedLine: Sendable {
  /// A line of up to this many bytes is kept whole.
  static let longestWhole = 200
  private static let mostContext = 60

  package var location = ""
  package var isDeleted = false
  /// Whole, as text or else as `<hex>`.
  package private(set) var matches: [String] = []
  /// What stands before each match, and after the last, with `…` where it was cut.
  package private(set) var surroundings: [String] = []

  /// `ranges` are in order, and not empty. Of bytes that are no text, only the printable ones nearby are kept.
  init(_ ranges: [Range<Int>], in bytes: Bytes, isText: Bool) {
    func isKept(_ byte: UInt8) -> Bool { isText ? byte != "\n" && byte != "\r" : byte.isPrintable }
    let first = ranges[0].lowerBound
    let last = ranges[ranges.count - 1].upperBound
    let floor = max(0, first - Self.longestWhole)
    var start = floor + bytes.from(floor).skipBack(from: first - floor, while: isKept)
    var end = bytes.upTo(last + Self.longestWhole).skip(from: last, while: isKept)
    if end - start > Self.longestWhole {
      start = bytes.upTo(first).skip(from: max(start, first - Self.mostContext), while: \.continuesCharacter)
      end = min(end, last + 2 * Self.mostContext)
      while end > last && bytes[end].continuesCharacter { end -= 1 }
    }
    var position = start
    for range in ranges {
      let match = bytes.slice(range.lowerBound, range.upperBound)
      surroundings.append(bytes.slice(position, range.lowerBound).string)
      matches.append(String(validating: match, as: UTF8.self) ?? "<\(Hex.encode(match))>")
      position = range.upperBound
    }
    surroundings.append(bytes.slice(last, end).string + (end < bytes.count && isKept(bytes[end]) ? "…" : ""))
    if start > 0 && isKept(bytes[start - 1]) { surroundings[0] = "…" + surroundings[0] }
  }

  /// Whether it is only the word for "none" that every cached request has, which would swamp a search for "token".
  var isInPlaceholder: Bool {
    surroundings[0].hasSuffix("__CFURLRequestNull") && matches.count == 1
      && matches[0].utf8.count <= "TokenString__".count
  }

  /// Adds the start of the value that a matched key names.
  mutating func add(valueOfKey value: Value) {
    let start = value.bytes.upTo(value.isText ? Self.longestWhole : 0).string
    let text =
      value.isText ? start + (value.bytes.count > Self.longestWhole ? "…" : "") : "<\(value.bytes.count) bytes>"
    surroundings[matches.count] += " = " + text
  }
}
