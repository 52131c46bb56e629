import AtRestModel
import AtRestSupport
import Foundation

/// Says which seeds would give results that cannot be trusted.
package enum SeedWarnings {
  /// Lowercased, and without punctuation.
  private static let commonValues: Set<String> = [
    "password", "password1", "password123", "passw0rd", "pssw0rd", "qwerty", "qwerty123", "qwertyuiop", "letmein",
    "welcome", "welcome1", "changeme", "iloveyou", "admin", "admin123", "administrator", "username", "secret", "test",
    "testing", "test123", "test1234", "testtest", "testuser", "testpassword", "demo", "example", "default", "johndoe",
    "janedoe", "johnsmith", "johnappleseed", "helloworld", "loremipsum", "testtestcom", "testexamplecom",
    "userexamplecom", "4111111111111111", "4242424242424242", "5555555555554444",
  ]

  package static func all(for seeds: [Seed]) -> [String] {
    let holders = holders(of: seeds)
    return seeds.enumerated().flatMap { index, seed in
      var warnings: [String] = []
      if seed.isShort && !isFullPIN(seed) {
        warnings.append(
          "seed '\(seed.name)' has under \(Seed.trustedLength) characters, so it matches only as a whole value or "
            + "word, and may still match by chance")
      }
      if isCommon(seed.value) {
        warnings.append(
          "seed '\(seed.name)' is a common value that an app may hold anyway; 'atrest seeds' makes distinctive ones")
      }
      if let other = holders[index] {
        warnings.append("seed '\(seed.name)' is part of seed '\(other.name)', so it is found wherever that one is")
      }
      return warnings
    }
  }

  /// Apps take no longer one, so there is nothing to advise.
  private static func isFullPIN(_ seed: Seed) -> Bool { seed.kind == .pin && seed.value.count >= 6 }

  /// By index, the first other seed that each is part of. A short one counts only if it is all of the other.
  private static func holders(of seeds: [Seed]) -> [Int: Seed] {
    // Nobody chose what a server issued, and a session may well hold a typed value.
    let typed = seeds.indices.filter { !seeds[$0].isFromTraffic }
    let texts = seeds.map { Array($0.value.lowercased().precomposedStringWithCanonicalMapping.utf8) }
    let search = SampledSearch(typed.filter { !seeds[$0].isShort }.map { ($0, texts[$0]) })
    let short = Dictionary(grouping: typed.filter { seeds[$0].isShort }) { seeds[$0].value }
    var holders: [Int: Seed] = [:]
    for outer in typed {
      var parts = short[seeds[outer].value] ?? []
      var position = 0
      texts[outer].withBytes { text in
        search.search(text, from: &position, before: text.count) { inner, end in
          if text.slice(end - texts[inner].count, end).elementsEqual(texts[inner]) { parts.append(inner) }
        }
      }
      for inner in parts where holders[inner] == nil && seeds[inner].name != seeds[outer].name {
        holders[inner] = seeds[outer]
      }
    }
    return holders
  }

  package static func isCommon(_ value: String) -> Bool {
    guard value.utf8.count <= 64 else { return Set(value.utf8).count == 1 }
    let bare = value.lowercased().filter { $0.isLetter || $0.isNumber }
    let sequences = ["01234567890", "9876543210", "abcdefghijklmnopqrstuvwxyz"]
    return commonValues.contains(bare) || Set(bare).count == 1
      || (bare.count > 2 && sequences.contains { $0.contains(bare) })
  }
}
