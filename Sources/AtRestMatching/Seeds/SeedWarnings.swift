import AtRestModel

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
    // Nobody chose what a server issued, and a session may well hold a typed value.
    let typed = seeds.filter { !$0.isFromTraffic }
    return seeds.flatMap { seed in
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
      if !seed.isFromTraffic, let other = typed.first(where: { $0.name != seed.name && contains($0, seed) }) {
        warnings.append("seed '\(seed.name)' is part of seed '\(other.name)', so it is found wherever that one is")
      }
      return warnings
    }
  }

  /// Apps take no longer one, so there is nothing to advise.
  private static func isFullPIN(_ seed: Seed) -> Bool { seed.kind == .pin && seed.value.count >= 6 }

  private static func contains(_ outer: Seed, _ inner: Seed) -> Bool {
    (!inner.isShort || outer.value == inner.value) && outer.value.lowercased().contains(inner.value.lowercased())
  }

  package static func isCommon(_ value: String) -> Bool {
    guard value.utf8.count <= 64 else { return Set(value.utf8).count == 1 }
    let bare = value.lowercased().filter { $0.isLetter || $0.isNumber }
    let sequences = ["01234567890", "9876543210", "abcdefghijklmnopqrstuvwxyz"]
    return commonValues.contains(bare) || Set(bare).count == 1
      || (bare.count > 2 && sequences.contains { $0.contains(bare) })
  }
}
