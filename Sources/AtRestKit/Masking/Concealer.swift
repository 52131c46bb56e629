import AtRestFormats
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSupport

/// Puts `‹name›` in the place of seeds and secrets in a short text, on one thread.
final class Concealer {
  private let scanner: Matcher.Scanner
  /// These two find what only decoding shows, such as a seed that is percent-encoded in a key.
  private let seedDecoder: StoreScanner
  private let secretDecoder: StoreWalker
  private let secretFinder = DecodedSecretFinder()
  private let candidateDecoder: StoreWalker
  private let candidateFinder: CandidateFinder
  private let detection: ValueDetection
  private let names: Set<String>

  init(matcher: Matcher) {
    scanner = Matcher.Scanner(matcher)
    seedDecoder = StoreScanner(matcher: matcher, context: ReadContext(registry: .standard), listsWeakMatches: false)
    secretDecoder = StoreWalker(context: ReadContext(registry: .standard), visitor: secretFinder)
    candidateFinder = CandidateFinder(scanner: scanner)
    candidateDecoder = StoreWalker(context: ReadContext(registry: .standard), visitor: candidateFinder)
    detection = ValueDetection(matcher)
    names = Set(matcher.seeds.map(\.name) + (matcher.detectors.map(\.rule) + Rule.builtIn).map(\.id))
  }

  /// Whether a text has no seed, none of these secrets, and nothing that is cut from a URL. One walk shows that for nearly
  /// every path and key, where hiding takes several.
  func hasNothingToHide(_ text: String, isMessage: Bool, given secrets: SecretIndex) -> Bool {
    guard text.withoutQueryValues(isMessage: isMessage) == text, text.withoutURLSecrets == text else { return false }
    return text.withBytes { bytes in
      // The other walks leave placeholders out.
      guard !bytes.has(anyOf: ["‹"]) else { return false }
      candidateFinder.start(with: secrets)
      _ = candidateDecoder.walk(Value(bytes, .key))
      return !candidateFinder.hasFound
    }
  }

  /// For before a URL is cut, which could leave half of a seed behind.
  func withoutPlainSeeds(_ text: String, insideWords: Bool, norAnyOf secrets: SecretIndex? = nil) -> String {
    concealing(text) {
      scanner.concealments(in: $0, insideWords: insideWords, plainOnly: true) + (secrets?.concealments(in: $0) ?? [])
    }
  }

  /// Fingerprints of both versions rest on it, so what it hides without `insideWords` must not change.
  func withoutSeeds(_ text: String, insideWords: Bool) -> String {
    let direct = concealing(text) { scanner.concealments(in: $0, insideWords: insideWords) }
    return concealingEncoded(direct) { text in
      let found = seedDecoder.search(name: text).sightings.filter {
        insideWords || $0.trail.last?.format != Regrouping.name
      }
      return found.lazy.compactMap(\.seedIndex).first.map { scanner.matcher.seeds[$0].name }
    }
  }

  func without(_ secrets: SecretIndex, _ text: String) -> String {
    guard !secrets.names.isEmpty else { return text }
    secretFinder.secrets = secrets
    return concealingEncoded(concealing(text) { secrets.concealments(in: $0) }) { text in
      secretFinder.name = nil
      _ = text.withBytes { secretDecoder.walk(Value($0, .key)) }
      return secretFinder.name
    }
  }

  /// Hides what a detector would find in the text itself.
  func withoutDetectable(_ text: String) -> String {
    concealing(text) { bytes in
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
        guard let detector = scanner.matcher.detector(for: match.target), detector.category != .lead else { return nil }
        return Concealment(range: match.range, name: detector.id)
      }
    }
  }

  /// Leaves the names in earlier placeholders alone: a password may well be `password`.
  private func concealing(_ text: String, _ find: (Bytes) -> [Concealment]) -> String {
    guard !text.isEmpty else { return text }
    return text.withBytes { bytes in
      let found = find(bytes)
      guard !found.isEmpty else { return text }
      let placeholders = placeholders(in: bytes)
      return found.filter { concealment in
        !placeholders.contains { $0.clamped(to: concealment.range) == concealment.range }
      }.applied(to: bytes)
    }
  }

  /// Replaces each component of a path out of which `decode` gets something.
  private func concealingEncoded(_ text: String, _ decode: (String) -> String?) -> String {
    func placeholder(for text: String) -> String? { decode(withoutPlaceholders(text)).map(Concealment.placeholder) }
    guard !text.isEmpty, placeholder(for: text) != nil else { return text }
    let components = text.utf8.split(separator: 0x2F, omittingEmptySubsequences: false).map { bytes in
      let component = String(decoding: bytes, as: UTF8.self)
      return placeholder(for: component) ?? component
    }
    // Base64 can run across slashes.
    let joined = components.joined(separator: "/")
    return placeholder(for: joined) ?? joined
  }

  private func withoutPlaceholders(_ text: String) -> String {
    text.withBytes { bytes in
      guard bytes.firstIndex(of: Bytes("‹")) != nil else { return text }
      var rest = ""
      var start = 0
      for range in placeholders(in: bytes) {
        rest += bytes.slice(start, range.lowerBound).string + " "
        start = range.upperBound
      }
      return rest + bytes.from(start).string
    }
  }

  private func placeholders(in text: Bytes) -> [Range<Int>] {
    let (opening, closing) = (Bytes("‹"), Bytes("›"))
    var ranges: [Range<Int>] = []
    var position = 0
    while let start = text.firstIndex(of: opening, from: position) {
      position = start + opening.count
      guard let end = text.upTo(position + 256).firstIndex(of: closing, from: position),
        names.contains(text.slice(position, end).string)
      else { continue }
      position = end + closing.count
      ranges.append(start..<position)
    }
    return ranges
  }
}

/// Looks for known secrets in what is decoded from a text.
private final class DecodedSecretFinder: ValueVisitor {
  let wantsNumbers = false
  let wantsLeaves = false
  let longestMatch = 0
  var secrets = SecretIndex()
  /// Of the first secret that was found.
  var name: String?

  func mayWant(_ bytes: Bytes) -> Bool { !secrets.concealments(in: bytes, isDecoded: true).isEmpty }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    if name == nil && !cursor.trail.isEmpty {
      name = secrets.concealments(in: value.bytes, isDecoded: true).map(\.name).min()
    }
    return nil
  }

  func leaf(_ value: Value, at cursor: Cursor) {}
}

/// Looks for whatever may be a seed or a secret, in a text and in all that is decoded from it.
private final class CandidateFinder: ValueVisitor {
  let wantsNumbers: Bool
  let wantsLeaves = false
  let longestMatch: Int
  private(set) var hasFound = false
  private let scanner: Matcher.Scanner
  private var secrets = SecretIndex()

  init(scanner: Matcher.Scanner) {
    self.scanner = scanner
    wantsNumbers = scanner.matcher.wantsNumbers
    longestMatch = scanner.matcher.longestMatch
  }

  func start(with secrets: SecretIndex) {
    self.secrets = secrets
    hasFound = false
  }

  func mayWant(_ bytes: Bytes) -> Bool {
    var hasCandidate = false
    if scanner.mayMatch(bytes) { scanner.findCandidates(in: bytes) { _ in hasCandidate = true } }
    return hasCandidate || !secrets.concealments(in: bytes).isEmpty
  }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    hasFound = hasFound || mayWant(value.bytes)
    return nil
  }

  func include(_ raw: Value, seam: Int?, inValue handle: Int) { hasFound = true }
  func leaf(_ value: Value, at cursor: Cursor) {}
}
