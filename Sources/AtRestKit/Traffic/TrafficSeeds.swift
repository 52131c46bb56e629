import AtRestMatching
import AtRestModel
import AtRestSupport

/// Makes seeds of credentials: one for each field of each request, with all the values that it has had.
struct TrafficSeeds {
  private static let shortestValue = 4
  /// Each short value is likely to match something by chance.
  private static let mostShortValues = 5
  /// A cookie or a header that is new in more kinds of request than this is renewed with any of them.
  private static let mostRequestsOfField = 3

  private(set) var seeds: [Seed] = []
  /// The names of the values that are too short or too common to look for.
  private(set) var namesLeftOut: [String] = []

  /// A value that is one of the `typed` seeds stays that seed.
  init(_ credentials: [TrafficSightings.Credential], besides typed: [Seed]) {
    let typedValues = Set(typed.map(\.value))
    let typedNames = Set(typed.map(\.name))
    var secrets = SecretIndex(hiding: typed.map(\.value) + credentials.map(\.value))
    let passwords = credentials.filter { $0.kind == .password }.map { Seed(name: "", value: $0.value) }
    for seed in typed + passwords where !SeedWarnings.isCommon(seed.value) {
      secrets.addTellingParts(of: Seed(name: "*", value: seed.value, kind: seed.kind))
    }
    let renewed = Self.namesOfRenewedFields(among: credentials.map(\.name))
    var shownNames = Memo<String>()
    var indexByName: [String: Int] = [:]
    var shortValues = 0
    for credential in credentials where !typedValues.contains(credential.value) {
      let own = credential.name.isInEnvelope ? renewed[credential.name.field] ?? credential.name : credential.name
      var name = shownNames.value(for: own.text) { secrets.starred(own.text) }
      while typedNames.contains(name) { name += " (traffic)" }
      var seed = Seed(name: name, value: credential.value, kind: credential.kind)
      seed.isFromTraffic = true
      // A test account's password is often a common one, and only a mere word or number would be everywhere.
      let isPlain = seed.isShort || seed.value.allSatisfy(\.isLetter) || seed.value.allSatisfy(\.isNumber)
      let isUsable = seed.value.count >= Self.shortestValue && !(isPlain && SeedWarnings.isCommon(seed.value))
      guard isUsable, !seed.isShort || shortValues < Self.mostShortValues else {
        namesLeftOut.append(name)
        continue
      }
      if seed.isShort { shortValues += 1 }
      if let index = indexByName[name] {
        seeds[index].earlierValues += [seeds[index].value] + Self.otherReadings(of: seed)
        seeds[index].value = seed.value
      } else {
        indexByName[name] = seeds.count
        seed.earlierValues = Self.otherReadings(of: seed)
        seeds.append(seed)
      }
    }
    namesLeftOut = namesLeftOut.withoutRepeats
  }

  /// What the app may keep of a value: the id inside a cookie that Express has signed, or words that a form has joined.
  private static func otherReadings(of seed: Seed) -> [String] {
    if let match = seed.value.wholeMatch(of: /s:([\w-]{16,})\.[\w+\/=-]{20,}/) { return [String(match.1)] }
    let mayBeWords = seed.kind == .key && seed.value.wholeMatch(of: /[A-Za-z0-9]{1,12}(?:\+[A-Za-z0-9]{1,12})+/) != nil
    return mayBeWords ? [seed.value.replacing("+", with: " ")] : []
  }

  /// Which request last renewed such a field is a matter of chance, so all its values go by the first.
  private static func namesOfRenewedFields(among names: [TrafficName]) -> [String: TrafficName] {
    Dictionary(grouping: names.filter(\.isInEnvelope).withoutRepeats, by: \.field)
      .compactMapValues { $0.count > mostRequestsOfField ? $0.first : nil }
  }
}

extension SecretIndex {
  /// A password that is `password` gives nothing away, and would take the names of fields with it.
  init(hiding values: [String]) {
    self.init()
    for value in values where value.count >= 4 && Seed.Kind(rawValue: value.lowercased()) == nil { add(value, as: "*") }
  }

  /// The text with `*` for each secret.
  func starred(_ text: String) -> String {
    text.withBytes { concealments(in: $0).applied(to: $0) }.replacing(Concealment.placeholder("*"), with: "*")
  }
}
