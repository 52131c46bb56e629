import AtRestSupport

/// Finds text and compressed streams inside binary data of no known format.
struct Carver {
  /// Shorter text holds nothing that a raw search misses. Any text this long covers an aligned word of eight bytes.
  private static let shortestText = 15

  unowned(unsafe) let traversal: Traversal

  func read(_ value: Value) throws {
    guard value.bytes.count >= Self.shortestText else { return }
    try traversal.guessing { try readText(in: value) }
    try readCompressedStreams(in: value)
  }

  private func readText(in value: Value) throws {
    let bytes = value.bytes
    var (position, covered) = (0, 0)
    while position <= bytes.count - 8 {
      let word = bytes.littleEndian(UInt64.self, at: position)
      position &+= 8
      // Adding 0x60 sets the top bit of each byte from the space upwards.
      let topBits: UInt64 = 0x8080_8080_8080_8080
      guard word & topBits == 0, (word &+ 0x6060_6060_6060_6060) & topBits == topBits else { continue }
      let start = covered + bytes.from(covered).skipBack(from: position - covered, while: { $0.isPrintable })
      covered = endOfText(in: bytes, from: position)
      position = covered
      guard covered - start >= Self.shortestText else { continue }
      try traversal.at(.position("binary", "offset", value.origin.offset + start)) {
        try traversal.nested { try traversal.text(bytes.slice(start, covered)) }
      }
    }
  }

  private func endOfText(in bytes: Bytes, from start: Int) -> Int {
    var end = start
    while true {
      end = bytes.skip(from: end) { $0 &- 0x20 < 0x60 || $0.isWhitespace }
      guard let length = bytes.multibyteSequenceLength(at: end) else { return end }
      end += length
    }
  }

  func readCompressedStreams(in value: Value) throws {
    try readStreams(in: value, GzipReader.self, firstByte: 0x1F) { GzipReader.hasSignature($0) && $0[3] < 0x20 }
    try readStreams(in: value, ZlibReader.self, firstByte: 0x78) {
      guard ZlibReader.hasHeader($0) else { return false }
      let trial = DeflateTrial($0, framing: .zlib)
      return trial.status == .finished || trial.isPlausibleStart
    }
  }

  private func readStreams<Reader: DeflateReader>(
    in value: Value, _: Reader.Type, firstByte: UInt8, where isStart: (Bytes) -> Bool
  ) throws {
    // A stream at the very start has been through its own reader.
    var position = value.origin.offset == 0 && value.kind == .bytes && !traversal.isDeleted ? 1 : 0
    while let start = value.bytes.firstIndex(of: firstByte, from: position) {
      position = start + 1
      guard isStart(value.bytes.from(start)) else { continue }
      let stream = InflatingStream(Reader.framing, borrowing: value.bytes.from(start))
      var isWhole = false
      try traversal.at(.position("binary", "offset", value.origin.offset + start)) {
        try traversal.at(.layer(Reader.layer)) {
          try traversal.guessing {
            try traversal.nested { isWhole = try traversal.tolerating { try traversal.stream(stream) } }
          }
        }
      }
      let end = value.bytes.count - stream.unread.count
      try traversal.spend(byteCount: end - start)
      // A broken stream may have run on into the start of a sound one.
      if isWhole { position = max(position, end) }
    }
  }
}
