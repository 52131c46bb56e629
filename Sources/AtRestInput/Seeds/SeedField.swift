import AtRestModel

/// What a column or a JSON key holds.
enum SeedField: CaseIterable {
  case name, value, kind

  /// The usual spelling first: where a file has two of them, the earlier one counts.
  private var spellings: [String] {
    switch self {
    case .name: ["name", "label", "key", "field", "fieldname", "variable", "id", "title", "item", "description"]
    case .value: ["value", "secret", "data", "seed", "val", "content"]
    case .kind: ["kind", "type", "category", "datatype"]
    }
  }

  /// The positions of the headings that fit this field best. More than one is a tie.
  func positions(in headings: [String]) -> [Int] {
    let ranks = headings.map(rank)
    guard let best = ranks.compactMap({ $0 }).min() else { return [] }
    return ranks.indices.filter { ranks[$0] == best }
  }

  func isSpelled(_ heading: String) -> Bool { rank(of: heading) != nil }
  func isUsualSpelling(_ heading: String) -> Bool { rank(of: heading) == 0 }

  /// Case, spacing, a plural, a remark in brackets and a leading "seed" or "test" make no difference.
  private func rank(of heading: String) -> Int? {
    let letters = heading.prefix { $0 != "(" }.lowercased().filter { $0.isLetter || $0.isNumber }
    let word = letters.count > 5 && ["seed", "test"].contains(letters.prefix(4)) ? letters.dropFirst(4) : letters[...]
    return spellings.firstIndex { word == $0 || word == $0 + "s" }
  }
}

/// Evidence of whether some text is a seed's name, or the start of a value.
extension String {
  var couldBeSeedName: Bool {
    (first?.isLetter == true || first == "_") && allSatisfy { $0.isLetter || $0.isNumber || "_-. ".contains($0) }
  }

  /// One word that says what a seed is, such as `card_number`. Random letters can hold such a word by chance, so
  /// it may have only a few others.
  var isTelltaleSeedName: Bool {
    couldBeSeedName && !contains(" ") && Seed.Kind(guessedFrom: self) != .other && identifierWords.count <= 4
  }
}
