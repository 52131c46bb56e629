import AtRestSources
import AtRestSupport

/// A run of data in which every byte is among sixteen in a row that could be a key: not zeros, pointers or text.
struct KeyIsland {
  static let keyLengths = [16, 24, 32, 48, 64]

  private static let span = 16
  private static let longestKey = 64
  private static let longestPiece = 4096

  private var range: Range<Int>
  private var spans = 0
  private var randomSpans = 0
  private var isSwiftArray = false

  /// A lone array of random bytes is the likeliest key, and a long table that is not random the least likely.
  var score: Int {
    // Not every span of a real key looks random.
    let randomness = min(40, 70 * randomSpans / spans)
    guard range.count <= KeyCandidate.longestLoneArray else { return randomness }
    let isAligned = range.lowerBound % KeyCandidate.alignment == 0
    return randomness + (isAligned ? 5 : 0) + (randomSpans > 0 ? 30 : 0)
      + (Self.keyLengths.contains(range.count) ? 20 : 0)
      + (isSwiftArray ? 50 : 0)
  }

  static func forEach(in bytes: Bytes, _ body: (KeyIsland) -> Void) {
    var tally = Tally()
    var current: KeyIsland?
    for index in 0..<bytes.count {
      tally.add(bytes[index])
      if index >= span { tally.remove(bytes[index - span]) }
      guard index >= span - 1, tally.couldBeKey else { continue }
      let start = index + 1 - span
      if let island = current, island.range.upperBound < start {
        body(island.trimmed(in: bytes))
        current = nil
      }
      var island = current ?? KeyIsland(range: start..<start)
      island.range = island.range.lowerBound..<index + 1
      island.spans += 1
      island.randomSpans += tally.looksRandom ? 1 : 0
      current = island
    }
    if let current { body(current.trimmed(in: bytes)) }
  }

  /// Widened to aligned addresses. The pieces of a long island overlap, so that each key is whole in one of them.
  func pieces(startingIn window: FileWindow, address: Int) -> [Range<Int>] {
    guard range.overlaps(window.own),
      range.count > KeyCandidate.longestLoneArray || window.own.contains(range.lowerBound)
    else {
      return []
    }
    let mask = KeyCandidate.alignment - 1
    var first = max(range.lowerBound, window.own.lowerBound)
    first -= (address + first) & mask
    if first < 0 { first += KeyCandidate.alignment }
    let last = min(range.upperBound, window.own.upperBound + KeyCandidate.longestLoneArray)
    let end = min(last + (-(address + last) & mask), window.bytes.count)
    return stride(from: first, to: max(first + 1, end - Self.longestKey), by: Self.longestPiece - Self.longestKey)
      .filter { end - $0 >= Self.span }.map { $0..<min(end, $0 + Self.longestPiece) }
  }

  /// Without the zeros around it. One that is a part of an aligned key comes back when the island is widened.
  private func trimmed(in bytes: Bytes) -> KeyIsland {
    var island = self
    let start = bytes.skip(from: range.lowerBound) { $0 == 0 }
    island.range = start..<bytes.skipBack(from: range.upperBound) { $0 == 0 }
    // A Swift array follows its count and twice its capacity.
    let count = bytes.littleEndian(Int.self, at: start - 16)
    island.isSwiftArray = Self.keyLengths.contains(count) && bytes.littleEndian(Int.self, at: start - 8) == 2 * count
    return island
  }
}

/// Counts the bytes of a span as it slides.
private struct Tally {
  private var counts = [UInt8](repeating: 0, count: 256)
  private var distinct = 0
  private var binary = 0
  private var high = 0

  /// Sixteen random bytes fail this about once in ten thousand times. Pointers and offsets are full of 0x00 and 0xFF.
  var couldBeKey: Bool { distinct >= 10 && binary >= 3 && counts[0] <= 2 && counts[255] <= 2 }
  var looksRandom: Bool { distinct >= 14 && high >= 4 && high <= 12 }

  @inline(__always) mutating func add(_ byte: UInt8) {
    distinct &+= counts[Int(byte)] == 0 ? 1 : 0
    counts[Int(byte)] &+= 1
    binary &+= byte == 0 || byte.isPrintable ? 0 : 1
    high &+= Int(byte >> 7)
  }

  @inline(__always) mutating func remove(_ byte: UInt8) {
    counts[Int(byte)] &-= 1
    distinct &-= counts[Int(byte)] == 0 ? 1 : 0
    binary &-= byte == 0 || byte.isPrintable ? 0 : 1
    high &-= Int(byte >> 7)
  }
}
