import AtRestModel

extension Seed {
  /// A mark that an editor, a spreadsheet or a habit may have left on the value, with what to do about it.
  /// The value is kept as it is, since the mark could be meant.
  package var doubt: String? {
    let scalars = value.unicodeScalars
    if scalars.contains(where: { $0 == "\u{FFFD}" || $0.isUnusualSpace || $0.properties.generalCategory == .format }) {
      return "the value holds an invisible or garbled character, which was kept. Retype it if that is not meant."
    }
    if scalars.contains(where: { $0.value < 0x20 }) {
      return "the value holds a line break, a tab or the like, which was kept. Check its quotes and backslashes."
    }
    if value.hasSuffix(".0"), value.dropLast(2).allSatisfy(\.isNumber) {
      return "the value ends in a decimal zero, which was kept. Remove it if an export added it."
    }
    if holdsSecondAssignment {
      return "the value holds another NAME=VALUE, which was kept as part of it. Give each seed by itself."
    }
    return strayMark.map { "the value \($0), which was kept. Remove it if it was not typed into the app." }
  }

  private var strayMark: String? {
    guard let first = value.first, let last = value.last else { return nil }
    if first.isWhitespace || last.isWhitespace { return "starts or ends with a space" }
    if last == "," || last == ";" { return "ends in a comma or a semicolon" }
    if "'\"‘“„«".contains(first) { return "starts with a quotation mark" }
    if "\"”»".contains(last) && !value.dropLast().contains(where: "\"“„«".contains) {
      return "ends in a quotation mark"
    }
    let isMarkedUp = [("`", "`"), ("**", "**"), ("<", ">"), ("|", "|")].contains {
      value.hasPrefix($0) && value.hasSuffix($1)
    }
    return isMarkedUp ? "has markup around it" : nil
  }

  /// As in `pin=4821,email=…`.
  private var holdsSecondAssignment: Bool {
    value.split { $0 == "," || $0 == ";" || $0.isWhitespace }.dropFirst().contains { part in
      EnvSeeds.Assignment(String(part)).map { !$0.endsInSigns && $0.name.isTelltaleSeedName } ?? false
    }
  }
}

extension Unicode.Scalar {
  fileprivate var isUnusualSpace: Bool { !isASCII && properties.isWhitespace }
}
