extension Command {
  /// For a command that parses like grep: each flag as a word of its own, joined to its value by `=`.
  /// `index` is that of the word that it came from.
  func spelledOut(_ words: [String]) -> [(word: String, index: Int)] {
    var spelled: [(word: String, index: Int)] = []
    var rest = words[...]
    while parsesLikeGrep, rest.first != "--", let word = rest.popFirst() {
      let index = rest.startIndex - 1
      var flags = word.hasPrefix("-") && !word.hasPrefix("--") && word != "-" ? unbundled(word) : [word]
      if let last = flags.last, needsValue(last), let value = rest.popFirst() {
        flags[flags.count - 1] = "\(last)=\(value)"
      }
      spelled += flags.map { ($0, index) }
    }
    return spelled + zip(rest, rest.indices).map { ($0, $1) }
  }

  private func unbundled(_ word: String) -> [String] {
    var flags: [String] = []
    var letters = word.unicodeScalars.dropFirst()
    while let letter = letters.popFirst() {
      let flag = "-\(letter)"
      if needsValue(flag) && !letters.isEmpty { return flags + ["\(flag)=\(String(letters))"] }
      flags.append(flag)
    }
    return flags
  }

  private func needsValue(_ flag: String) -> Bool {
    option(spelled: flag).map { $0.valueName != nil && $0.impliedValue == nil } ?? false
  }
}
