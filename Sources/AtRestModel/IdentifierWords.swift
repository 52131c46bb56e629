extension [UInt8] {
  /// The words of an identifier in camel, snake or kebab case, in lower case and joined by `_`: `userPINCode2` gives
  /// `user_pin_code`. Bytes beyond ASCII count as small letters.
  package var identifierWords: [UInt8] {
    func isSmall(_ index: Int) -> Bool { indices.contains(index) && (self[index] >= 0x80 || self[index] &- 0x61 < 26) }
    func isCapital(_ index: Int) -> Bool { indices.contains(index) && self[index] &- 0x41 < 26 }
    var words: [UInt8] = []
    words.reserveCapacity(count + 8)
    for index in indices where isSmall(index) || isCapital(index) {
      let continuesWord =
        isCapital(index) ? isCapital(index - 1) && !isSmall(index + 1) : isSmall(index - 1) || isCapital(index - 1)
      if !continuesWord && !words.isEmpty { words.append(UInt8(ascii: "_")) }
      words.append(isCapital(index) ? self[index] | 0x20 : self[index])
    }
    return words
  }
}

extension String {
  package var identifierWords: [String] {
    Array(utf8).identifierWords.split(separator: UInt8(ascii: "_")).map {
      String(decoding: $0, as: UTF8.self).lowercased()
    }
  }
}

extension String {
  package var capitalizedFirst: String { prefix(1).uppercased() + dropFirst() }
}
