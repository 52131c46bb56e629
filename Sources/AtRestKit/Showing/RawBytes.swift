import AtRestSupport

/// The bytes at one offset of binary data, in the ways that a person can read them.
enum RawBytes {
  /// The longest hash.
  private static let hexLength = 64

  /// Each with a remark that says which way it is. `spelling` is how a location says that they are written.
  static func readings(of bytes: Bytes, at offset: Int, spelling: String?) -> [(remark: String, text: String)] {
    let rest = bytes.from(offset).upTo(Excerpt.longest - 200)
    if spelling == "separate words" {
      let words = rest.array.split { $0 < 0x80 && !$0.isLetter }.filter { $0.count >= 3 }
      return [("", words.map { String(decoding: $0, as: UTF8.self) }.joined(separator: " "))]
    }
    let start = max(0, offset - 24)
    let end = min(bytes.count, offset + max(48, textLength(of: rest) + 16))
    var all = [("", (start > 0 ? "…" : "") + dotted(bytes.slice(start, end)) + (end < bytes.count ? "…" : ""))]
    if let spelling, let text = decoded(rest, from: spelling) { all.append((spelling, text)) }
    if textLength(of: rest) < 16 || spelling?.hasSuffix("hash") == true {
      all.append(("hex", Hex.encode(rest.upTo(hexLength))))
    }
    return all
  }

  private static func textLength(of bytes: Bytes) -> Int {
    var end = 0
    while true {
      end = bytes.skip(from: end) { $0.isPrintable || $0.isWhitespace }
      guard let length = bytes.multibyteSequenceLength(at: end) else { return end }
      end += length
    }
  }

  /// With a dot for each byte that is no text.
  private static func dotted(_ bytes: Bytes) -> String {
    var (text, position) = ("", 0)
    while position < bytes.count {
      let length = textLength(of: bytes.from(position))
      text += length == 0 ? "·" : bytes.slice(position, position + length).string
      position += max(1, length)
    }
    return text
  }

  private static func decoded(_ bytes: Bytes, from spelling: String) -> String? {
    let key = spelling.wholeMatch(of: /XOR with 0x(..)/).flatMap { UInt8($0.1, radix: 16) }
    let encodings = ForeignEncoding.allCases.filter {
      ["Latin-1", "UTF-16", "", "UTF-32"][$0.unitSize - 1] == spelling
    }
    // A match starts at its first byte that is not zero, so a big-endian one may have lost that many.
    let transcoded = encodings.flatMap { encoding in
      (0..<encoding.unitSize).map { zeros in
        let output = ByteBuffer()
        ([UInt8](repeating: 0, count: zeros) + bytes.upTo(800)).withBytes { encoding.transcode($0, into: output) }
        return output.array
      }
    }
    let candidates = key.map { key in [bytes.upTo(200).map { $0 ^ key }] } ?? transcoded
    let texts = candidates.map { $0.withBytes { $0.upTo(textLength(of: $0)).string } }
    // In the wrong byte order, an alphabet turns into ideographs.
    return texts.max { left, right in
      left.unicodeScalars.prefix { $0.value < 0x800 }.count < right.unicodeScalars.prefix { $0.value < 0x800 }.count
    }
  }
}
