/// A text encoding other than UTF-8.
package enum ForeignEncoding: CaseIterable, Sendable {
  case utf16LittleEndian, utf16BigEndian, utf32LittleEndian, utf32BigEndian, latin1

  package var unitSize: Int {
    switch self {
    case .latin1: 1
    case .utf16LittleEndian, .utf16BigEndian: 2
    case .utf32LittleEndian, .utf32BigEndian: 4
    }
  }

  /// Recognises UTF-16 or UTF-32 by a byte-order mark, or by a start that is mostly ASCII.
  package init?(ofWideText bytes: Bytes) {
    guard bytes.count >= 4, bytes[0] == 0 || bytes[1] == 0 || bytes[0] & bytes[1] == 0xFE else { return nil }
    let sample = bytes.upTo(128)
    if Self.utf32LittleEndian.fits(sample) {
      self = .utf32LittleEndian
    } else if Self.utf32BigEndian.fits(sample) {
      self = .utf32BigEndian
    } else if Self.utf16LittleEndian.fits(sample) {
      self = .utf16LittleEndian
    } else if Self.utf16BigEndian.fits(sample) {
      self = .utf16BigEndian
    } else {
      return nil
    }
  }

  private func fits(_ sample: Bytes) -> Bool {
    let units = sample.count / unitSize
    var ascii = 0
    for index in 0..<units {
      let unit = unit(in: sample, at: index * unitSize)
      let isTerminator = unit == 0 && index == units - 1 && index > 3
      guard unit >= 0x20 || UInt8(unit).isWhitespace || isTerminator, unit <= 0x10FFFF else { return false }
      if unit < 0x80 { ascii += 1 }
    }
    return unit(in: sample, at: 0) == 0xFEFF || (units >= 3 && ascii * 3 >= units * 2)
  }

  private func unit(in bytes: Bytes, at offset: Int) -> UInt32 {
    switch self {
    case .latin1: UInt32(bytes[offset])
    case .utf16LittleEndian: UInt32(bytes.littleEndian(UInt16.self, at: offset))
    case .utf16BigEndian: UInt32(bytes.bigEndian(UInt16.self, at: offset))
    case .utf32LittleEndian: bytes.littleEndian(UInt32.self, at: offset)
    case .utf32BigEndian: bytes.bigEndian(UInt32.self, at: offset)
    }
  }

  /// Appends the text as UTF-8, without a leading byte-order mark. What is not a character becomes U+FFFD.
  package func transcode(_ bytes: Bytes, into output: ByteBuffer) {
    let size = unitSize
    var offset = unit(in: bytes, at: 0) == 0xFEFF ? size : 0
    while offset + size <= bytes.count {
      var value = unit(in: bytes, at: offset)
      offset += size
      if value < 0x80 {
        output.append(UInt8(value))
        continue
      }
      if size == 2, let pair = Unicode.Scalar(high: value, low: unit(in: bytes, at: offset)) {
        value = pair.value
        offset += size
      }
      output.append(Unicode.Scalar(value) ?? "\u{FFFD}")
    }
  }

  /// The text in this encoding, or nil if Latin-1 cannot hold it.
  package func encode(_ text: String) -> [UInt8]? {
    let units = unitSize == 2 ? text.utf16.map(UInt32.init) : text.unicodeScalars.map(\.value)
    guard self != .latin1 || units.allSatisfy({ $0 < 256 }) else { return nil }
    let isBigEndian = self == .utf16BigEndian || self == .utf32BigEndian
    return units.flatMap { unit in
      (0..<unitSize).map { UInt8(truncatingIfNeeded: unit >> (8 * (isBigEndian ? unitSize - 1 - $0 : $0))) }
    }
  }
}

extension Unicode.Scalar {
  /// The character that a UTF-16 surrogate pair stands for.
  package init?(high: UInt32, low: UInt32) {
    guard high & ~0x3FF == 0xD800, low & ~0x3FF == 0xDC00 else { return nil }
    self.init(0x10000 + (high & 0x3FF) << 10 + (low & 0x3FF))
  }
}
