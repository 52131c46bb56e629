import AtRestSupport

/// Finds where long literals may be, by looking at four bytes out of every few.
///
/// Wherever a literal lies, a sample falls inside it. For the hundreds of forms that seeds have, this searches several
/// times as fast as Vectorscan, which also takes longer to compile them than a small container takes to audit.
struct SampledSearch {
  static let shortestLiteral = 8
  private static let sampleSize = 4
  private static let longestStride = 13

  /// Where some literals of one length have one sample.
  private struct Place: Hashable {
    let sample: UInt32
    let offset: Int32
    let length: Int32
  }

  private struct Group {
    let place: Place
    /// The first literal's first eight bytes, folded, and the bits of them that the others have too.
    let head: UInt64
    var sharedBits = UInt64.max
    let id: Int32
    /// The next group of its bucket, or -1.
    var next: Int32 = -1
    /// Into `crowds` if there are several literals, or -1.
    var crowd: Int32 = -1
  }

  private let stride: Int
  private let samples: BitTable
  /// The same with their bytes reversed. It is small, and spares most false alarms the cache misses of a look-up.
  private let secondOpinion: BitTable
  /// The first group of each, or -1.
  private var buckets: [Int32]
  private var groups: [Group] = []
  /// Ids by the hash of the whole literal, since seeds that differ in one digit share nearly every sample.
  private var crowds: [[Int: [Int]]] = []

  init(_ literals: [(id: Int, bytes: [UInt8])]) {
    let shortest = literals.map(\.bytes.count).min() ?? .max
    precondition(shortest >= Self.shortestLiteral)
    let stride = min(Self.longestStride, shortest - Self.sampleSize + 1)
    self.stride = literals.isEmpty ? 1 << 40 : stride
    let places = literals.map { Self.places(in: $0.bytes, stride: stride) }
    let words = places.flatMap { $0.map(\.sample) }
    samples = BitTable(words, bitsPerWord: 96)
    secondOpinion = BitTable(words.map(\.byteSwapped), bitsPerWord: 16)
    buckets = Array(repeating: -1, count: 1 << (Int.bitWidth - (literals.count * stride).leadingZeroBitCount))
    let hashes = Dictionary(literals.map { ($0.id, $0.bytes.withBytes(Self.foldedHash)) }) { first, _ in first }
    for (literal, places) in zip(literals, places) {
      let head = literal.bytes.withBytes { Self.head($0, at: 0) }
      for place in places { add(Group(place: place, head: head, id: Int32(literal.id)), hashes: hashes) }
    }
  }

  private mutating func add(_ new: Group, hashes: [Int: Int]) {
    let bucket = bucket(of: new.place.sample)
    var last = -1
    var index = Int(buckets[bucket])
    while index >= 0 && groups[index].place != new.place { (last, index) = (index, Int(groups[index].next)) }
    guard index >= 0 else {
      if last < 0 { buckets[bucket] = Int32(groups.count) } else { groups[last].next = Int32(groups.count) }
      return groups.append(new)
    }
    let ids = groups[index].crowd < 0 ? [groups[index].id, new.id] : [new.id]
    if groups[index].crowd < 0 {
      groups[index].crowd = Int32(crowds.count)
      crowds.append([:])
    }
    groups[index].sharedBits &= ~(groups[index].head ^ new.head)
    for id in ids.map(Int.init) { crowds[Int(groups[index].crowd)][hashes[id] ?? 0, default: []].append(id) }
  }

  /// A quick test for a few bytes, which is only ever wrong by saying yes.
  @inline(__always) func mayMatch(_ bytes: Bytes) -> Bool {
    var offset = 0
    while offset <= bytes.count &- Self.sampleSize {
      let sample = Self.sample(bytes, at: offset)
      if samples.mayHold(sample) && secondOpinion.mayHold(sample.byteSwapped) { return true }
      offset &+= stride
    }
    return false
  }

  /// Looks at the samples from `position` up to `end`, and leaves `position` at the next. It starts at 0.
  /// A literal may not be compared beyond its start, and is compared in any case.
  @inline(__always)
  func search(_ bytes: Bytes, from position: inout Int, before end: Int, found: (_ id: Int, _ end: Int) -> Void) {
    let (end, stride) = (min(end, bytes.count &- Self.sampleSize &+ 1), stride)
    let start = UnsafeRawPointer(bytes.pointer)
    var place = position
    @inline(__always) func look(at offset: Int) {
      let sample = start.loadUnaligned(fromByteOffset: offset, as: UInt32.self).littleEndian | 0x2020_2020
      guard _slowPath(samples.mayHold(sample)), secondOpinion.mayHold(sample.byteSwapped) else { return }
      findLiterals(with: sample, at: offset, in: bytes, found: found)
    }
    // Four at a time are half as fast again.
    while place &+ 3 &* stride < end {
      look(at: place)
      look(at: place &+ stride)
      look(at: place &+ 2 &* stride)
      look(at: place &+ 3 &* stride)
      place &+= 4 &* stride
    }
    while place < end {
      look(at: place)
      place &+= stride
    }
    position = place
  }

  @inline(never)
  private func findLiterals(with sample: UInt32, at offset: Int, in bytes: Bytes, found: (Int, Int) -> Void) {
    var index = Int(buckets[bucket(of: sample)])
    while index >= 0 {
      let group = groups[index]
      index = Int(group.next)
      let start = offset - Int(group.place.offset)
      let end = start + Int(group.place.length)
      guard group.place.sample == sample, start >= 0, end <= bytes.count,
        (Self.head(bytes, at: start) ^ group.head) & group.sharedBits == 0
      else { continue }
      guard group.crowd >= 0 else {
        found(Int(group.id), end)
        continue
      }
      for id in crowds[Int(group.crowd)][Self.foldedHash(of: bytes.slice(start, end))] ?? [] { found(id, end) }
    }
  }

  private func bucket(of sample: UInt32) -> Int {
    Int(truncatingIfNeeded: (UInt64(sample) &* 0x9E37_79B9_7F4A_7C15) >> 32) & (buckets.count - 1)
  }

  /// One for each offset from a multiple of the stride.
  private static func places(in literal: [UInt8], stride: Int) -> [Place] {
    literal.withBytes { literal in
      (0..<stride).map { phase in
        let offset = mostTellingOffset(in: literal, from: phase, by: stride)
        return Place(sample: sample(literal, at: offset), offset: Int32(offset), length: Int32(literal.count))
      }
    }
  }

  // Setting bit 5 of each byte makes these blind to case.
  private static func sample(_ bytes: Bytes, at offset: Int) -> UInt32 {
    bytes.littleEndian(UInt32.self, at: offset) | 0x2020_2020
  }

  private static func head(_ bytes: Bytes, at offset: Int) -> UInt64 {
    bytes.littleEndian(UInt64.self, at: offset) | 0x2020_2020_2020_2020
  }

  private static func foldedHash(of literal: Bytes) -> Int {
    var hash = head(literal, at: literal.count - 8)
    for offset in Swift.stride(from: 0, to: literal.count - 8, by: 8) {
      hash = (hash ^ hash >> 29) &* 0x9E37_79B9_7F4A_7C15 &+ head(literal, at: offset)
    }
    return Int(truncatingIfNeeded: hash)
  }

  /// Avoids samples of repeated bytes, which padding and wide text are full of.
  private static func mostTellingOffset(in literal: Bytes, from phase: Int, by stride: Int) -> Int {
    func variety(at offset: Int) -> Int {
      (1..<sampleSize).count { index in !literal.slice(offset, offset + index).contains(literal[offset + index]) }
    }
    // A server's tokens all start alike, and differ in the signature at their end.
    let start = phase + (literal.count > 96 ? (literal.count - 32) / stride * stride : 0)
    let offsets = Swift.stride(from: start, through: min(literal.count - sampleSize, start - phase + 64), by: stride)
    return offsets.max { variety(at: $0) < variety(at: $1) } ?? phase
  }
}
