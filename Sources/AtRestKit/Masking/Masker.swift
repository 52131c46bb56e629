import AtRestFindings
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSupport

/// Something that came from the input, and so may hold a secret. Only `Masker` can take it out again.
struct Unmasked<Content: Sendable>: Sendable, CustomStringConvertible {
  fileprivate let content: Content

  init(_ content: Content) {
    self.content = content
  }

  var description: String { "‹unmasked›" }

  /// A part of it, which is as unfit to be shown as the whole.
  func part<Part>(_ path: KeyPath<Content, Part>) -> Unmasked<Part> { Unmasked<Part>(content[keyPath: path]) }
}

extension InputText {
  func appendingPath(_ other: InputText) -> InputText {
    other.content == "." ? self : InputText(content.appendingPath(other.content))
  }
}

typealias InputText = Unmasked<String>

extension Unmasked: Equatable where Content: Equatable {}
extension Unmasked: Hashable where Content: Hashable {}

extension Unmasked: Comparable where Content: Comparable {
  static func < (left: Self, right: Self) -> Bool { left.content < right.content }
}

/// The one way from the input's text to a report's, on one thread.
final class Masker {
  private let concealer: Concealer
  private let secrets: SecretIndex
  private let reveals: Bool
  private var shownTexts = Memo<String>()

  init(matcher: Matcher, secrets: SecretIndex, reveals: Bool) {
    concealer = Concealer(matcher: matcher)
    self.secrets = secrets
    self.reveals = reveals
  }

  /// A path or a key.
  func shown(_ text: InputText) -> String { shown(text.content) }

  /// A sentence, in which a URL's query ends sooner than in a key.
  func shown(message: InputText) -> String { masked(message.content, isMessage: true) }

  func shown(_ trail: Unmasked<[OwnedStep]>) -> [OwnedStep] {
    trail.content.map { step in
      var step = step
      step.name = shown(step.name)
      step.owner = shown(step.owner)
      step.note = shown(step.note)
      // A row's id can be the account number that is being looked for.
      if let number = step.number, step.role == .key, shown(String(number)) != String(number) { step.number = nil }
      return step
    }
  }

  func shown(_ summary: Unmasked<ContainerSummary>) -> ContainerSummary {
    var summary = summary.content
    summary.id = shown(id: summary.id)
    summary.app = shown(id: summary.app)
    summary.appName = summary.appName.map { shown($0) }
    summary.appVersion = summary.appVersion.map { shown($0) }
    summary.input = shown(summary.input)
    summary.root = shown(summary.root)
    return summary
  }

  func shown(_ place: Unmasked<Finding.StoredIn>) -> Finding.StoredIn {
    Finding.StoredIn(file: shown(place.content.file), offset: place.content.offset)
  }

  func shown(_ shut: Unmasked<ShutPlace>, at path: InputText, in container: ContainerSummary) -> OpaquePlace {
    let shut = shut.content
    var place = OpaquePlace(
      input: container.input, container: container.id, path: shown(path),
      location: shown(Unmasked(shut.trail)).location,
      bytes: shut.bytes)
    place.values = shut.values
    place.format = shut.format
    place.isSearchCutShort = shut.isSearchCutShort
    return place
  }

  func shown(_ exposure: Unmasked<Exposure>) -> Exposure {
    var exposure = exposure.content
    exposure.backup.reason = shown(exposure.backup.reason)
    return exposure
  }

  /// Nil unless values are revealed.
  func revealed<Content>(_ value: Unmasked<Content>?) -> Content? { reveals ? value?.content : nil }

  /// For a value that is no secret in itself.
  func shown(lead: Unmasked<StoredText>) -> String { shown(lead.content.match) }

  /// A seed that straddles the dots of a bundle id and stops inside a word, as `example.com` does in
  /// `group.com.example.common`, is there by chance. A placeholder would spoil the id and point the seed out.
  private func shown(id: String) -> String {
    let masked = shown(id)
    let parts = id.split(separator: ".").map(String.init)
    let isByChance =
      parts.count > 2 && masked == concealer.withoutPlainSeeds(id, insideWords: true)
      && parts.allSatisfy { $0.allSatisfy(\.isLetter) && shown($0) == $0 }
      && masked.split(separator: "›", omittingEmptySubsequences: false).dropFirst()
        .allSatisfy { $0.first?.isLetter == true }
    return isByChance ? id : masked
  }

  private func shown(_ text: String) -> String {
    text.isEmpty ? text : shownTexts.value(for: text) { masked(text, isMessage: false) }
  }

  private func masked(_ text: String, isMessage: Bool) -> String {
    guard !reveals else { return text }
    if concealer.hasNothingToHide(text, isMessage: isMessage, given: secrets) {
      return concealer.withoutDetectable(text)
    }
    // An encoded seed takes its whole component with it, so the query goes first. A plain one may hold a `?` itself.
    let whole = concealer.withoutPlainSeeds(text, insideWords: true, norAnyOf: secrets)
    let trimmed = whole.withoutQueryValues(isMessage: isMessage).withoutURLSecrets
    return concealer.withoutDetectable(concealer.without(secrets, concealer.withoutSeeds(trimmed, insideWords: true)))
  }
}

extension String {
  /// A message without the seeds, for an error that comes before there is a report.
  package func masking(_ seeds: [Seed]) -> String {
    let seeds = seeds.filter { !$0.value.allSatisfy(\.isWhitespace) }.safelyNamed
    // The message may be that the matcher cannot be built, and the index finds plain seeds without one.
    let secrets = Secrets().forMasking(seeds: seeds)
    guard let matcher = try? Matcher(seeds: seeds) else {
      return withBytes { secrets.concealments(in: $0).applied(to: $0) }
    }
    return Masker(matcher: matcher, secrets: secrets, reveals: false).shown(message: InputText(self))
  }
}
