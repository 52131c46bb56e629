import AtRestReading
import AtRestSources
import AtRestSupport

/// Scores what is found in a bundle, and keeps the best.
final class ConstantCollector {
  let texts: Shortlist
  let stretches: Shortlist

  private var author = BundleFile.Author.app
  /// A table can name the same bytes any number of times, so the size of the files is no bound on this.
  private var literalBytesLeft: Int

  init(effort: Int) {
    texts = Shortlist(of: .value, mostCandidates: 150_000 * effort, mostBytes: (8 << 20) * effort)
    stretches = Shortlist(of: .stretch, mostCandidates: 50_000 * effort, mostBytes: (16 << 20) * effort)
    literalBytesLeft = (160 << 20) * effort
  }

  var isSpent: Bool { literalBytesLeft < 0 }

  /// Selectors, paths, sentences and a library's tables of numbers are not missed.
  var lostPlausibleKey: Bool { texts.bestDropped >= LiteralScore.leastPlausible || stretches.bestDropped >= 0 }

  func begin(_ file: BundleFile) {
    author = file.author
    texts.begin(path: file.entry.path)
    stretches.begin(path: file.entry.path)
  }

  func add(_ literal: Literal) throws { try add(literal, trail: []) }

  func add(_ literal: Literal, trail: @autoclosure () -> [OwnedStep]) throws {
    literalBytesLeft -= 32 + min(literal.bytes.count, Literal.lengths.upperBound)
    guard !isSpent else { throw ReadError(.limit, "the bundle has too many constants") }
    guard Literal.lengths.contains(literal.bytes.count), let score = LiteralScore.of(literal, by: author) else {
      return
    }
    texts.offer(literal.bytes, score: score, offset: literal.offset, trail: trail())
  }

  /// `address` is that of the window's first byte.
  func add(data window: FileWindow, address: Int = 0, isRepeat: Bool = false) {
    let penalty = (author == .app ? 0 : 30) + (isRepeat ? 60 : 0)
    KeyIsland.forEach(in: window.bytes) { island in
      for piece in island.pieces(startingIn: window, address: address) {
        stretches.offer(
          window.bytes.slice(piece.lowerBound, piece.upperBound), score: island.score - penalty,
          offset: window.offset + piece.lowerBound)
      }
    }
  }
}
