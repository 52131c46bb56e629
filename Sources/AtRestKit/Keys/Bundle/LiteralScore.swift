import AtRestSources
import AtRestSupport

/// How likely a literal is to be a key or a passphrase: by its look, its name, its neighbours and its author.
enum LiteralScore {
  /// Below this are only names, paths, sentences and guesses.
  static let leastPlausible = 20

  /// Nil for bytes that cannot be a key.
  static func of(_ literal: Literal, by author: BundleFile.Author) -> Int? {
    let isBinary = literal.kind == .bytes && !literal.bytes.allSatisfy(\.isPrintable)
    guard let look = isBinary ? look(ofBinary: literal) : TextLook(literal.bytes).score else { return nil }
    var score = look + bonus(for: literal, look: look)
    switch literal.kind {
    case .string, .bytes: break
    case .textInData: score = score * 3 / 4
    case .guess: score /= 3
    case .identifier: score /= 5
    }
    switch author {
    case .app: return score
    case .appExtension: return score * 5 / 6
    case .library: return score * 5 / 9
    case .translator: return score / 2
    }
  }

  private static func look(ofBinary literal: Literal) -> Int? {
    let bytes = literal.bytes
    let isVaried =
      bytes.occurrences(of: 0) <= 2 + bytes.count / 16 && bytes.distinctCount >= min(bytes.count, 32) * 5 / 8
    guard isVaried else { return KeyWords(in: literal.name).isEmpty ? nil : 0 }
    return KeyIsland.keyLengths.contains(bytes.count) ? 60 : 15
  }

  private static func bonus(for literal: Literal, look: Int) -> Int {
    let name = KeyWords(in: literal.name)
    // As in `forgotPassword: "Forgot your password?"` or `PASSWORD_CHANGED: "passwordChanged"`.
    let isLabel = look < TextLook.plausible && !name.isEmpty && KeyWords(in: literal.bytes).contains(.secret)
    if name.namesKey && !isLabel { return look < TextLook.name ? 35 : 65 }
    guard look >= TextLook.name else { return 0 }
    let around = KeyWords(in: literal.before).union(KeyWords(in: literal.after)).union(name)
    if around.namesKey || around.contains(.cipher) { return look >= TextLook.plausible ? 20 : 8 }
    return around.contains(.key) && look >= TextLook.plausible ? 6 : 0
  }
}
