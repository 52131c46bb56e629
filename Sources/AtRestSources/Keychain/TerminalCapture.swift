import AtRestSupport

/// A tool's output as a person saved it. Unlike `SavedText`, it may hold binary data and colours.
enum TerminalCapture {
  private static let escape: UInt8 = 0x1B

  /// The bytes without a byte-order mark or ANSI control sequences, and as UTF-8 if they were wide text.
  static func plainText(_ bytes: Bytes) -> [UInt8] { narrowed(bytes).withBytes(removingControlSequences) }

  /// What `plainText` can garble: narrow text that was appended to wide, and a word right after a stray `ESC [`.
  static func textAtRisk(in bytes: Bytes) -> [UInt8] {
    let isWide = wideEncoding(of: bytes) != nil
    let runs = bytes.array.split(separator: isWide ? 0 : escape).dropFirst(isWide ? 0 : 1)
    let atRisk = runs.compactMap { run -> ArraySlice<UInt8>? in
      if isWide { return run.count >= 4 ? run : nil }
      // Colours and erased lines are what the tools print.
      return run.first(where: \.isLetter).map("mK".utf8.contains) == false ? run.prefix { $0 != "\n" } : nil
    }
    return Array(atRisk.joined(separator: [0x0A]))
  }

  /// PowerShell redirects output as UTF-16.
  static func narrowed(_ bytes: Bytes) -> [UInt8] {
    guard let encoding = wideEncoding(of: bytes) else {
      return bytes.from(bytes.starts(with: "\u{FEFF}") ? 3 : 0).array
    }
    let text = ByteBuffer()
    encoding.transcode(bytes, into: text)
    return withExtendedLifetime(text) { text.bytes.array }
  }

  private static func wideEncoding(of bytes: Bytes) -> ForeignEncoding? {
    ForeignEncoding(ofWideText: bytes) ?? utf16Order(of: bytes)
  }

  /// For text with a colour near its start, which `ForeignEncoding` takes for binary.
  private static func utf16Order(of bytes: Bytes) -> ForeignEncoding? {
    [ForeignEncoding.utf16LittleEndian, .utf16BigEndian].first { encoding in
      let units = (0..<4).map { bytes.littleEndian(UInt16.self, at: 2 * $0) }
        .map { encoding == .utf16BigEndian ? $0.byteSwapped : $0 }
      return units[0] == 0xFEFF || units.allSatisfy { (1..<0x80).contains($0) }
    }
  }

  private static func removingControlSequences(_ text: Bytes) -> [UInt8] {
    var (plain, start) = ([UInt8](), 0)
    while let found = text.firstIndex(of: escape, from: start) {
      let last = text.skip(from: found + 2) { $0.isDigit || $0 == ";" || $0 == "?" }
      let isSequence = text[found + 1] == "[" && text[last].isLetter
      plain += text.slice(start, isSequence ? found : found + 1).array
      start = isSequence ? last + 1 : found + 1
    }
    return plain + text.from(start).array
  }
}

extension Bytes {
  /// Split at line feeds only, since a carriage return may be data.
  var lines: [Bytes] {
    var (lines, start) = ([Bytes](), 0)
    while start < count {
      let end = firstIndex(of: UInt8(ascii: "\n"), from: start) ?? count
      lines.append(slice(start, end))
      start = end + 1
    }
    return lines
  }

  /// The bytes that these hex digits spell, white space aside. Nil if there is anything else, or half a byte.
  var decodedHexDump: [UInt8]? {
    let digits = from(starts(with: "0x") ? 2 : 0).filter { !$0.isWhitespace }
    guard digits.count.isMultiple(of: 2), digits.allSatisfy(\.isHexDigit) else { return nil }
    return stride(from: 0, to: digits.count, by: 2).map { digits[$0].hexValue << 4 | digits[$0 + 1].hexValue }
  }
}
