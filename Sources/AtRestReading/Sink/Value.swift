import AtRestSupport

/// Borrowed bytes that a reader found, at the place that the trail names.
package struct Value {
  // Without a raw type, since other modules would compare its cases through a generic call.
  package enum Kind: Sendable {
    /// Known to be text, in UTF-8.
    case text
    /// Anything: text or binary, to be told by content.
    case bytes
    /// A number, written out in decimal.
    case number
    /// A dictionary key or a file name.
    case key
    /// A line of text read from a picture, in which look-alike characters may be confused.
    case ocr
    /// An id that a reader wrote out in hex digits, which are not the encoding of anything.
    case id
    /// The strings of a list, joined by spaces. Each also comes alone, so only a match across several is new.
    case words

    @inline(__always) var isDecodable: Bool { self == .text || self == .bytes || self == .key }
  }

  /// Where bytes lie in a file or in a stream that comes in pieces.
  package struct Origin: Sendable {
    /// The name of the file on disk that holds these very bytes, or empty.
    package var file = Bytes.empty
    package var offset = 0
    package var line = 1

    package init(file: Bytes = .empty, offset: Int = 0, line: Int = 1) {
      self.file = file
      self.offset = offset
      self.line = line
    }
  }

  package var bytes: Bytes
  package var kind: Kind
  /// Says that these bytes were copied, in one piece, from the value being read or its sidecars, which have been
  /// searched. A slice of that value needs no such flag: it is known by its address.
  package var isCopyOfSearchedBytes: Bool
  /// Says that this is the enclosing value with its escapes resolved, so a match that both hold belongs to that one.
  package var isRewriteOfEnclosingValue = false
  /// Says that a `Sieve` has searched these bytes, and that no piece of them can match.
  package var holdsNoCandidate = false
  package var origin: Origin

  package init(_ bytes: Bytes, _ kind: Kind, isCopyOfSearchedBytes: Bool = false, origin: Origin = Origin()) {
    self.bytes = bytes
    self.kind = kind
    self.isCopyOfSearchedBytes = isCopyOfSearchedBytes
    self.origin = origin
  }

  package var isText: Bool { kind != .bytes || bytes.looksLikeText }
}
