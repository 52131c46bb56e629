import AtRestMatching
import AtRestReading
import AtRestSupport

/// A value that is being decoded, and what the search found in its bytes. Instances are reused.
final class OpenValue {
  /// The matches of one seed or detector that are equally trustworthy, and all hashes or none.
  struct Hit {
    let target: Int
    let isWeak: Bool
    let isDigest: Bool
    let claim: Claim
    /// Of the first match.
    let bytes: [UInt8]
    let form: Int?
    let range: Range<Int>
    /// Set for a match in included bytes, which are gone by the time the value closes.
    let included: (file: String, offset: Int)?
    var count = 1
    var lastEnd: Int
    /// How often a detector matched each text.
    var secrets: [String: Int] = [:]
    /// Whether only its name says that it is a secret.
    var isByName = false

    /// Whether it may well come to nothing in the report.
    var isDoubtful: Bool { isWeak || !(claim == .firm || claim == .bare || claim == .apiKey) }

    func accounts(for other: Hit) -> Bool {
      target == other.target && (other.isDoubtful || !isDoubtful) && (other.isDigest || !isDigest)
    }

    func isAlike(target: Int, isWeak: Bool, isDigest: Bool, claim: Claim) -> Bool {
      self.target == target && self.isWeak == isWeak && self.isDigest == isDigest && self.claim == claim
    }

    func isAlike(_ other: Hit) -> Bool {
      isAlike(target: other.target, isWeak: other.isWeak, isDigest: other.isDigest, claim: other.claim)
    }
  }

  /// What another thread found in its part of the value.
  struct Matches: Sendable {
    let hits: [Hit]
    let isClean: Bool
    let hasLoneAnchor: Bool
    let hasIncludedBytes: Bool
  }

  /// Matches closer than this share one range, which bounds the ranges of a buffer that is full of them.
  private static let rangeGranularity = 32

  @exclusivity(unchecked) var value = Value(.empty, .bytes)
  /// The collector's clock when it was opened.
  @exclusivity(unchecked) var openedAt = 0
  /// Whether its bytes are in the enclosing open value as they are.
  @exclusivity(unchecked) var isVerbatim = false
  /// The handle of the value that this one only unescapes.
  @exclusivity(unchecked) var rewrites: Int?
  /// Whether nothing at all was found in it.
  @exclusivity(unchecked) var isClean = true
  /// Whether it is binary and has an anchor at which nothing was found. Fields lie side by side in such data, so a
  /// token can seem to run on into its neighbour, and yet match by itself.
  @exclusivity(unchecked) var hasLoneAnchor = false
  @exclusivity(unchecked) var hasIncludedBytes = false
  @exclusivity(unchecked) var leftoversAreDeleted = false
  /// The length of the longest seed or secret that was reported from a value inside this one.
  @exclusivity(unchecked) var longestSecretInside = 0
  var hits: [Hit] = []
  /// Where in `value.bytes` the matches and the lone anchors are, in order.
  private var ranges: [Range<Int>] = []

  @inline(__always) var isCleanInEveryPiece: Bool { isClean && !hasLoneAnchor }

  @inline(__always) func reset(to value: Value, at time: Int) {
    if !isCleanInEveryPiece { forgetMatches() }
    self.value = value
    openedAt = time
    isVerbatim = false
    rewrites = nil
    hasIncludedBytes = false
    leftoversAreDeleted = false
    longestSecretInside = 0
  }

  private func forgetMatches() {
    hits.removeAll(keepingCapacity: true)
    ranges.removeAll(keepingCapacity: true)
    isClean = true
    hasLoneAnchor = false
  }

  /// Ranges should come in order. One that does not is merged with all those after it.
  func mark(_ range: Range<Int>) {
    var range = range
    while let last = ranges.last, range.lowerBound <= last.upperBound + Self.rangeGranularity {
      range = min(last.lowerBound, range.lowerBound)..<max(last.upperBound, range.upperBound)
      ranges.removeLast()
    }
    ranges.append(range)
  }

  func hasMatch(from start: Int, to end: Int) -> Bool { ranges.firstIndex(overlapping: start..<end) != nil }

  /// `secret` is the text of a detector's match.
  func add(
    _ match: Match, in bytes: Bytes, isWeak: Bool = false, isDigest: Bool = false, secret: String? = nil,
    includedAt origin: Value.Origin? = nil
  ) {
    isClean = false
    let base = origin?.offset ?? 0
    let (start, end) = (base + match.range.lowerBound, base + match.range.upperBound)
    guard
      let index = hits.firstIndex(where: {
        $0.isAlike(target: match.target, isWeak: isWeak, isDigest: isDigest, claim: match.claim)
      })
    else {
      hits.append(
        Hit(
          target: match.target, isWeak: isWeak, isDigest: isDigest, claim: match.claim,
          bytes: bytes.slice(match.range.lowerBound, match.range.upperBound).array, form: match.form,
          range: match.range, included: origin.map { ($0.file.string, start) }, lastEnd: end,
          secrets: secret.map { [$0: 1] } ?? [:]))
      return
    }
    // Several forms can match the same bytes.
    if !(start..<end).contains(hits[index].lastEnd - 1) {
      hits[index].count += 1
      if let secret { hits[index].secrets[secret, default: 0] += 1 }
    }
    hits[index].lastEnd = end
  }

  var matches: Matches {
    Matches(hits: hits, isClean: isClean, hasLoneAnchor: hasLoneAnchor, hasIncludedBytes: hasIncludedBytes)
  }

  func add(_ part: Matches) {
    hasIncludedBytes = hasIncludedBytes || part.hasIncludedBytes
    isClean = isClean && part.isClean
    hasLoneAnchor = hasLoneAnchor || part.hasLoneAnchor
    for hit in part.hits {
      if let index = hits.firstIndex(where: hit.isAlike) {
        hits[index].count += hit.count
        hits[index].secrets.merge(hit.secrets, uniquingKeysWith: +)
      } else {
        hits.append(hit)
      }
    }
  }
}
