import AtRestMatching
import AtRestReading
import AtRestSupport

/// The matches in raw bytes that came in pieces. They wait until it is known which of them a decoded value explains.
/// Each text is kept once.
struct RawMatches: Sendable {
  struct Match {
    /// With a little of what surrounds it.
    let bytes: [UInt8]
    let range: Range<Int>
    let file: String
    /// Of `bytes` in the file.
    let offset: Int
    fileprivate let hash: Int
  }

  private static let mostBytes = 48 << 20
  private static let overheadOfEach = 128
  private static let mostContext = 24

  private var kept: [Match] = []
  private var hashes: Set<Int> = []
  private var size = 0
  /// It reaches the end of the last piece, so it may go on in the next.
  private var unfinished: Match?
  /// How far into the next piece the matches across its seam reach.
  private var startOfNextPiece = 0
  private var hasPieces = false
  private(set) var isTruncated = false

  var all: [Match] { kept + (unfinished.map { hashes.contains($0.hash) ? [] : [$0] } ?? []) }

  func contains(_ text: Bytes) -> Bool { hashes.contains(text.hashValue) }

  /// Returns whether there was a match.
  mutating func search(_ piece: Value, with searcher: PatternSearcher) -> Bool {
    guard !piece.bytes.isEmpty else { return false }
    if let match = unfinished.take() { keep(match) }
    var hasMatch = false
    let start = startOfNextPiece
    startOfNextPiece = 0
    hasPieces = true
    searcher.forEachMatch(in: piece.bytes, from: start) { range in
      hasMatch = true
      if range.upperBound == piece.bytes.count {
        unfinished = Self.match(range, in: piece)
      } else if !contains(piece.bytes.slice(range.lowerBound, range.upperBound)) {
        keep(Self.match(range, in: piece))
      }
      return isTruncated ? .max : range.upperBound
    }
    return hasMatch
  }

  /// Searches the bytes around the place where two pieces or windows meet, and returns whether there was a match.
  mutating func search(_ joint: Value, seam: Int, with searcher: PatternSearcher) -> Bool {
    guard joint.bytes.count > seam else { return false }
    let cut = unfinished.take()
    var hasMatch = false
    searcher.forEachMatch(in: joint.bytes) { range in
      guard range.lowerBound < seam else { return .max }
      guard range.upperBound > seam || (range.upperBound == seam && cut != nil) else { return range.upperBound }
      hasMatch = true
      keep(Self.match(range, in: joint))
      if hasPieces { startOfNextPiece = range.upperBound - seam }
      return .max
    }
    // Its start is out of the joint's reach.
    if let cut, cut.range.count > seam { keep(cut) }
    return hasMatch
  }

  mutating func add(_ other: RawMatches) {
    for match in other.all { keep(match) }
    isTruncated = isTruncated || other.isTruncated
  }

  private mutating func keep(_ match: Match) {
    guard !hashes.contains(match.hash) else { return }
    guard size < Self.mostBytes else {
      isTruncated = true
      return
    }
    hashes.insert(match.hash)
    kept.append(match)
    size += match.bytes.count + Self.overheadOfEach
  }

  private static func match(_ range: Range<Int>, in piece: Value) -> Match {
    let start = max(0, range.lowerBound - mostContext)
    return Match(
      bytes: piece.bytes.slice(start, range.upperBound + mostContext).array,
      range: range.lowerBound - start..<range.upperBound - start, file: piece.origin.file.string,
      offset: piece.origin.offset + start, hash: piece.bytes.slice(range.lowerBound, range.upperBound).hashValue)
  }
}
