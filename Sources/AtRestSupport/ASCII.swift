import CVectors

extension UInt8 {
  @inlinable package var isDigit: Bool { self &- 0x30 < 10 }
  @inlinable package var isLetter: Bool { (self | 0x20) &- 0x61 < 26 }
  // `||` would branch, and in an id digits and letters come at random.
  @inlinable package var isAlphanumeric: Bool { isDigit != isLetter }
  @inlinable package var isHexDigit: Bool { isDigit != ((self | 0x20) &- 0x61 < 6) }
  @inlinable package var isWhitespace: Bool { self == 0x20 || self &- 0x09 < 5 }
  /// A visible ASCII character or the space.
  @inlinable package var isPrintable: Bool { self &- 0x20 < 0x5F }
  @inlinable package var lowercased: UInt8 { isLetter ? self | 0x20 : self }
  /// Meaningful for a hex digit only.
  @inlinable package var hexValue: UInt8 { (self & 0x0F) &+ (self >> 6) &* 9 }

  /// Lets a byte be compared with a character literal: `byte == "{"`.
  @inlinable package static func == (byte: UInt8, character: Unicode.Scalar) -> Bool { byte == character.value }
  @inlinable package static func != (byte: UInt8, character: Unicode.Scalar) -> Bool { byte != character.value }
  @inlinable package static func ~= (character: Unicode.Scalar, byte: UInt8) -> Bool { byte == character.value }
}

extension Bytes {
  /// Judges by the first bytes whether this is UTF-8 or Latin-1 text.
  package var looksLikeText: Bool {
    let sample = upTo(512)
    if case let survey = atrest_survey_characters(pointer, sample.count), survey != 2 {
      return survey == 0
    }
    var index = 0
    var strays = 0
    while index < sample.count {
      let byte = sample[index]
      if byte < 0x80 {
        guard byte >= 0x20 || byte.isWhitespace || byte == 0x1B else { return false }
        index += 1
      } else if let length = multibyteSequenceLength(at: index) {
        index += length
      } else {
        strays += 1
        if strays * 5 > sample.count { return false }
        index += 1
      }
    }
    return true
  }

  /// The length of the UTF-8 sequence of two to four bytes that starts here, if one does.
  package func multibyteSequenceLength(at index: Int) -> Int? {
    let lead = self[index]
    guard lead >= 0xC2, lead <= 0xF4 else { return nil }
    let length = (~lead).leadingZeroBitCount
    for next in 1..<length where self[index + next] & 0xC0 != 0x80 { return nil }
    return length
  }

  /// Without the ASCII white space at either end.
  @inlinable package var trimmed: Bytes {
    slice(skip(from: 0, while: { $0.isWhitespace }), skipBack(from: count, while: { $0.isWhitespace }))
  }

  package func startsIgnoringCase(with prefix: Bytes) -> Bool {
    prefix.count <= count && (0..<prefix.count).allSatisfy { self[$0].lowercased == prefix[$0].lowercased }
  }

  package func equalsIgnoringCase(_ other: Bytes) -> Bool { count == other.count && startsIgnoringCase(with: other) }

  package func endsIgnoringCase(with suffix: StaticString) -> Bool {
    from(count - suffix.utf8CodeUnitCount).equalsIgnoringCase(Bytes(suffix))
  }

  /// Whether this is one of some names, in any letter case.
  package func isOne(of names: [StaticString]) -> Bool { names.contains { equalsIgnoringCase(Bytes($0)) } }

  package func has(anyOf marks: [StaticString]) -> Bool { marks.contains { firstIndex(of: Bytes($0)) != nil } }

  /// Whether some run of letters and digits passes a test.
  package func hasPart(where passes: (Bytes) -> Bool) -> Bool {
    var start = 0
    while start < count {
      let part = slice(start, skip(from: start, while: \.isAlphanumeric))
      if passes(part) { return true }
      start += part.count + 1
    }
    return false
  }

  /// Split at line feeds only, since a carriage return may be data.
  package var lines: [Bytes] {
    var lines: [Bytes] = []
    var start = 0
    while start < count {
      let end = firstIndex(of: UInt8(ascii: "\n"), from: start) ?? count
      lines.append(slice(start, end))
      start = end + 1
    }
    return lines
  }

  /// Without the white space, quotes and `Optional(…)` that printing or saving has put around a value.
  package var unwrapped: Bytes {
    var text = trimmed
    while text.starts(with: "Optional(") && text[text.count - 1] == ")" { text = text.slice(9, text.count - 1) }
    let isQuoted = text.count >= 2 && (text[0] == "\"" || text[0] == "'") && text[text.count - 1] == text[0]
    return isQuoted ? text.slice(1, text.count - 1) : text
  }

  package var startsWithUUID: Bool {
    self[8] == "-"
      && (0..<36).allSatisfy { $0 == 8 || $0 == 13 || $0 == 18 || $0 == 23 ? self[$0] == "-" : self[$0].isHexDigit }
  }

  /// The name in `name=`, `"name":"` or `name: Optional("`, if free text has one just before `index`.
  package func nameAssigned(before index: Int) -> Bytes? {
    let text = slice(index - 64, index)
    let isPadding = { (byte: UInt8) in byte == " " || byte == "\"" || byte == "'" || byte == "\\" }
    var sign = text.skipBack(from: text.count, while: isPadding) - 1
    if text.upTo(sign + 1).endsIgnoringCase(with: "Optional(") {
      sign = text.skipBack(from: sign - 8, while: isPadding) - 1
    }
    guard text[sign] == "=" || text[sign] == ":" else { return nil }
    let end = text.skipBack(from: sign, while: isPadding)
    let start = text.skipBack(from: end) { $0.isAlphanumeric || $0 == "_" || $0 == "-" || $0 == "." }
    return text[start].isLetter && end > start && end - start <= 40 ? text.slice(start, end) : nil
  }
}
