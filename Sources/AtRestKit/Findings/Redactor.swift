import AtRestFormats
import AtRestMatching
import AtRestModel
import AtRestSources
import AtRestSupport

/// Takes the seeds out of every text that comes from the input, before a report or a fingerprint sees it.
final class Redactor {
  private let reveals: Bool
  private let scanner: Matcher.Scanner
  /// Finds what only decoding shows, such as a seed that is percent-encoded in a key.
  private let decoder: StoreScanner
  private let detection: ValueDetection
  /// Masks the secrets that were detected in the container being reported, wherever else they show.
  private var detected: Redactor?

  init(matcher: Matcher, reveals: Bool) {
    self.reveals = reveals
    detection = ValueDetection(matcher)
    scanner = Matcher.Scanner(matcher)
    decoder = StoreScanner(matcher: matcher, context: ReadContext(), listsWeakMatches: false)
  }

  /// Runs `body` with the secrets among the sightings masked as seeds are.
  func masking<Result>(secretsOf sightings: some Sequence<Sighting>, during body: () -> Result) -> Result {
    let secrets = sightings.compactMap { sighting -> Seed? in
      guard let secret = sighting.secret, secret.count >= Seed.trustedLength, !sighting.isShownOpenly else {
        return nil
      }
      return Seed(name: sighting.rule.id, value: secret, kind: .token)
    }
    if !reveals, !secrets.isEmpty, let matcher = try? Matcher(seeds: secrets.withoutRepeats, plainOnly: true) {
      detected = Redactor(matcher: matcher, reveals: false)
    }
    defer { detected = nil }
    return body()
  }

  /// A path, key or message as a report shows it.
  func shown(_ text: String) -> String {
    guard !reveals else { return text }
    let withoutSeeds = masked(text.withoutURLSecrets, insideWords: true)
    return withoutDetectable(detected?.masked(withoutSeeds, insideWords: true) ?? withoutSeeds)
  }

  /// Masks what a detector would find in the text itself.
  private func withoutDetectable(_ text: String) -> String {
    text.withBytes { bytes in
      var matches: [Match] = []
      scanner.scan(bytes) { matches.append($0) }
      // A path's components are tested alone, as its file name was.
      var start = 0
      while start < bytes.count {
        let end = bytes.skip(from: start) { $0 != "/" }
        guard var match = detection.match(bytes.slice(start, end)) else {
          start = end + 1
          continue
        }
        match.range = start + match.range.lowerBound..<start + match.range.upperBound
        matches.append(match)
        start = match.range.upperBound
      }
      return matches.compactMap { match in
        scanner.matcher.detector(for: match.target).flatMap {
          $0.category == .lead ? nil : Concealment(range: match.range, name: $0.id)
        }
      }.applied(to: bytes)
    }
  }

  /// A bundle id is fixed before any value is typed, so a seed that is only part of a word in it is no leak.
  func shown(idOf container: Container) -> String {
    let isChance = container.id.withBytes { id in
      let matches = scanner.concealments(in: id, insideWords: true)
      return !matches.isEmpty && !matches.contains { id.isWholeWord($0.range) }
    }
    return isChance && container.belongsToApp && !container.isAnonymous ? container.id : shown(container.id)
  }

  func shown(_ step: OwnedStep) -> OwnedStep {
    var step = step
    (step.name, step.owner, step.note) = (shown(step.name), shown(step.owner), shown(step.note))
    // A row's id can be the account number that is being looked for.
    if let number = step.number, step.role == .key, shown(String(number)) != String(number) { step.number = nil }
    return step
  }

  /// A path or key as it goes into a fingerprint, whatever the options.
  func stable(_ text: String) -> String {
    masked(text.withoutURLSecrets, insideWords: false).withoutVolatileParts
  }

  private func masked(_ text: String, insideWords: Bool) -> String {
    guard !text.isEmpty else { return text }
    let direct = text.withBytes { scanner.concealments(in: $0, insideWords: insideWords).applied(to: $0) }
    guard hiddenSeed(in: direct) != nil else { return direct }
    let components = direct.utf8.split(separator: 0x2F, omittingEmptySubsequences: false).map { bytes in
      let component = String(decoding: bytes, as: UTF8.self)
      return hiddenSeed(in: component).map(Concealment.placeholder) ?? component
    }
    // Base64 can run across slashes.
    let joined = components.joined(separator: "/")
    return hiddenSeed(in: joined).map(Concealment.placeholder) ?? joined
  }

  /// The name of a seed that can be decoded from the text, apart from its placeholders.
  private func hiddenSeed(in text: String) -> String? {
    let seeds = scanner.matcher.seeds
    let rest =
      text.contains("‹") ? seeds.reduce(text) { $0.replacing(Concealment.placeholder($1.name), with: " ") } : text
    return decoder.search(name: rest).sightings.lazy.compactMap(\.seedIndex).first.map { seeds[$0].name }
  }
}
