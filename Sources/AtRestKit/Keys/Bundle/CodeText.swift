import AtRestSupport

/// Knows the strings of a program that are as full of digits and signs as a password is.
enum CodeText {
  private static let prefixes: [StaticString] = ["_$s", "_Tt", "_Z", "__", "NSt3", "T@\"", "T@,"]
  private static let patternMarks: [StaticString] = [
    "://", ";base64,", "::", "\\b", "\\s", "\\d", "\\w", "\\.", "[^", "(?", "-9]", "-z]", "]?", "]*", "+\"", "+'",
  ]

  static func isFormat(_ text: Bytes) -> Bool {
    guard let sign = text.firstIndex(of: UInt8(ascii: "%")) else { return false }
    let conversion = text.skip(from: sign + 1) { $0.isDigit || $0 == "." || $0 == "$" || $0 == "-" }
    return Bytes("@dsulfxXzpcgi").firstIndex(of: text[conversion]) != nil
  }

  static func isPatternOrURL(_ text: Bytes) -> Bool { text.has(anyOf: patternMarks) }

  /// Mangled names, the types of Objective-C's methods and properties, and Dart's private names.
  static func isMadeByCompiler(_ text: Bytes) -> Bool {
    if prefixes.contains(where: text.starts(with:)) || (text.starts(with: "$s") && text.count > 24) { return true }
    if isNameOfType(text) { return true }
    guard let sign = text.firstIndex(of: UInt8(ascii: "@")) else { return false }
    return text.has(anyOf: ["@0:", "@?0"]) || text.skip(from: sign + 1, while: \.isDigit) - sign > 7
  }

  /// C++ writes each name after its length: `5Shape`, or `N4rive5ShapeE`.
  private static func isNameOfType(_ text: Bytes) -> Bool {
    let start = text.upTo(4).skip(from: 0) { $0 == "N" || $0 == "P" || $0 == "K" || $0 == "Z" || $0 == "F" }
    let end = text.upTo(start + 2).skip(from: start, while: \.isDigit)
    let length = text.slice(start, end).reduce(0) { 10 * $0 + Int($1.hexValue) }
    guard length >= 2, text[end].isLetter, text.allSatisfy({ $0.isAlphanumeric || $0 == "_" }) else { return false }
    let last = text[text.count - 1]
    return end + length == text.count || (end + length < text.count && (last == "E" || last == "_") && start > 0)
  }
}
