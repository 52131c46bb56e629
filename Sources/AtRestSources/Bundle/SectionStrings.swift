import AtRestSupport

/// Finds the strings in the sections of a program.
enum SectionStrings {
  private static let neighbourhood = 32
  private static let shortestEnded = 6
  /// Random bytes are printable for this long about once in ten million.
  private static let shortestUnended = 16

  static func cStrings(in window: FileWindow, kind: Literal.Kind, _ receive: Literal.Receiver) throws {
    let bytes = window.bytes
    var start = 0
    while start < window.own.upperBound {
      let end = bytes.firstIndex(of: 0, from: start) ?? bytes.count
      if start >= window.own.lowerBound, Literal.lengths.contains(end - start) {
        var literal = Literal(bytes.slice(start, end), at: window.offset + start, kind)
        literal.before = bytes.slice(start - neighbourhood, start)
        literal.after = bytes.slice(end, end + neighbourhood)
        try receive(literal)
      }
      start = end + 1
    }
  }

  static func wideStrings(in window: FileWindow, _ receive: Literal.Receiver) throws {
    var start = 0
    while start < window.own.upperBound {
      var end = start
      while window.bytes.littleEndian(UInt16.self, at: end) != 0 { end += 2 }
      if start >= window.own.lowerBound, end > start {
        try Literal.send(utf16: window.bytes.slice(start, end), at: window.offset + start, to: receive)
      }
      start = end + 2
    }
  }

  /// Arrays of characters, and the strings of a Dart snapshot. A snapshot states the length of each.
  static func textInData(in window: FileWindow, isSnapshot: Bool, _ receive: Literal.Receiver) throws {
    let bytes = window.bytes
    var end = 0
    while true {
      let start = bytes.skip(from: end) { !$0.isPrintable }
      guard start < window.own.upperBound else { return }
      end = bytes.skip(from: start) { $0.isPrintable }
      guard start >= window.own.lowerBound, end - start >= Literal.lengths.lowerBound else { continue }
      let offset = window.offset + start
      if let length = statedLength(before: start, in: bytes, printable: end - start) {
        try receive(Literal(bytes.slice(start, start + length), at: offset))
      } else if isSnapshot, end - start >= shortestEnded, let length = packedLength(before: start, in: bytes),
        length == end - start || length == end - start - 1
      {
        try receive(Literal(bytes.slice(start, start + length), at: offset))
      } else if end - start >= (bytes[end] == 0 ? shortestEnded : shortestUnended) {
        try receive(Literal(bytes.slice(start, end), at: offset, isSnapshot ? .guess : .textInData))
      }
    }
  }

  /// With compressed pointers, Dart writes twice the length in seven bits a byte, and marks the last byte.
  private static func packedLength(before start: Int, in bytes: Bytes) -> Int? {
    let last = Int(bytes[start - 1]) - 0x80
    guard last > 0 else { return nil }
    return (last < 2 * shortestEnded ? last << 7 | Int(bytes[start - 2]) : last) / 2
  }

  /// A Dart string and a Swift array have no end mark, but follow a word that holds twice their length.
  private static func statedLength(before start: Int, in bytes: Bytes, printable: Int) -> Int? {
    let word = bytes.littleEndian(UInt64.self, at: start - 8)
    guard word % 2 == 0, word / 2 <= printable else { return nil }
    let length = Int(word / 2)
    // The header of the next object may start with printable bytes.
    return length >= Literal.lengths.lowerBound && printable - length < 8 ? length : nil
  }
}
