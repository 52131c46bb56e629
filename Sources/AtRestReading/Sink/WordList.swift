import AtRestSupport

/// Apps keep a phrase as a list of its words, and a code as a list of its groups, so such a list is also handed over
/// as one text.
package enum WordList {
  package static let counts = 3...24
  private static let longestWord = 16

  @inline(__always) package static func isWord(_ text: Bytes) -> Bool {
    text.count >= 1 && text.count <= longestWord && text.allSatisfy { $0.isAlphanumeric || $0 >= 0x80 }
  }

  /// `next` gives the list's elements in turn, and nil after the last. One that is no string is given as empty.
  package static func read(with sink: ValueSink, _ next: () -> Bytes?) throws {
    // A listing of the file has the words already.
    guard !sink.wants.leaves else { return }
    try sink.memory.withBuffer { joined in
      var count = 0
      while let word = next() {
        guard isWord(word), count < counts.upperBound else { return }
        if count > 0 { joined.append(UInt8(ascii: " ")) }
        joined.append(word)
        count += 1
      }
      guard counts.contains(count) else { return }
      try sink.at(.spelling("word list")) { try sink.visit(Value(joined.bytes, .words)) }
    }
  }
}
