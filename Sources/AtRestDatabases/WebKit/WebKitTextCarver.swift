import AtRestReading
import AtRestSupport

/// Finds Latin-1 and UTF-16LE text in the part of a script value that could not be parsed.
struct WebKitTextCarver {
  private static let fewestCharacters = 4

  let sink: ValueSink

  func read(_ bytes: Bytes, from start: Int) throws {
    guard start < bytes.count else { return }
    try sink.budget.spend(visited: 3 * (bytes.count - start))
    try sink.within(.guess) {
      try readNarrow(bytes, from: start)
      try readWide(bytes, from: start)
      try readWide(bytes, from: start + 1)
    }
    let rest = Value(bytes.from(start), .bytes, origin: Value.Origin(offset: start))
    try Carver(sink: sink).readCompressedStreams(in: rest)
  }

  private func readNarrow(_ bytes: Bytes, from first: Int) throws {
    var start = first
    while start < bytes.count {
      let next = bytes.skip(from: start) { $0.isPrintable || $0.isWhitespace || $0 >= 0xA0 }
      // The markers that follow a string would read as "ÿÿÿÿ".
      let end = bytes[next - 1] == 0xFF ? bytes.skipBack(from: next) { $0 >= 0xFD } : next
      if end - start >= Self.fewestCharacters { try handOver(bytes.slice(start, end), at: start, isWide: false) }
      start = next + 1
    }
  }

  /// Nearly any two bytes are some character, so a run counts only if it has a few ASCII ones. Other text is left to
  /// the search of the raw bytes, which covers UTF-16.
  private func readWide(_ bytes: Bytes, from first: Int) throws {
    var (start, asciiCount) = (first, 0)
    for offset in stride(from: first, through: bytes.count, by: 2) {
      let unit = bytes.littleEndian(UInt16.self, at: offset)
      if unit < 0xFFFD, unit >= 0x20 || UInt8(unit).isWhitespace {
        if unit < 0x80 { asciiCount += 1 }
        continue
      }
      if asciiCount >= Self.fewestCharacters { try handOver(bytes.slice(start, offset), at: start, isWide: true) }
      (start, asciiCount) = (offset + 2, 0)
    }
  }

  private func handOver(_ run: Bytes, at offset: Int, isWide: Bool) throws {
    try sink.at(.position(Step.webKit, "offset", offset)) {
      try WebKitText(bytes: run, isWide: isWide).handOver(with: sink)
    }
  }
}
