import AtRestSupport

/// Finds where long literals may be, by looking at four bytes out of every few.
///
/// Wherever a literal lies, a sample falls inside it. For the hundreds of forms that seeds have, this searches several
/// times as fast as Vectorscan, which also takes longer to compile them than a small container takes to audit.
struct SampledSearch {
  static let shortestLiteral = 8
  private static let sampleSize = 4
  private static let longestStride = 13

  /// A literal that has a sample at an offset.
  private struct Candidate {
    let sample: UInt32
    /// The literal's first eight bytes, folded.
    let head: UInt64
    let offset: Int
    let length: Int
    let id: Int
  }

  private let stride: Int
  /// A Bloom filter of the samples, with two bits of one word for each.
  private var filter: [UInt64]
  /// The candidates for each word of the filter.
  private let buckets: [[Candidate]]

  init(_ literals: [(id: Int, bytes: [UInt8])]) {
    let shortest = literals.map(\.bytes.count).min() ?? .max
    precondition(shortest >= Self.shortestLiteral)
    let stride = min(Self.longestStride, shortest - Self.sampleSize + 1)
    let size = 1 << (Int.bitWidth - (literals.count * stride / 2).leadingZeroBitCount)
    var (filter, buckets) = ([UInt64](repeating: 0, count: size), [[Candidate]](repeating: [], count: size))
    for (id, bytes) in literals {
      bytes.withBytes { literal in
        for phase in 0..<stride {
          let offset = Self.mostTellingOffset(in: literal, from: phase, by: stride)
          let sample = Self.sample(literal, at: offset)
          let (word, first, second) = Self.place(of: sample, mask: size - 1)
          filter[word] |= 1 &<< first | 1 &<< second
          buckets[word].append(
            Candidate(sample: sample, head: Self.head(literal, at: 0), offset: offset, length: literal.count, id: id))
        }
      }
    }
    (self.stride, self.filter, self.buckets) = (literals.isEmpty ? 1 << 40 : stride, filter, buckets)
  }

  /// The same search with a filter of its own, so that threads do not contend for its reference count.
  var unshared: SampledSearch {
    var copy = self
    copy.filter = filter.map { $0 }
    return copy
  }

  /// A quick test, which is only ever wrong by saying yes.
  @inline(__always) func mayMatch(_ bytes: Bytes) -> Bool { nextSample(in: bytes, from: 0, before: bytes.count) != nil }

  /// Looks at the samples from `position` up to `end`, and leaves `position` at the next. It starts at 0.
  /// Only the start of a literal is compared, and in any case.
  func search(_ bytes: Bytes, from position: inout Int, before end: Int, found: (_ id: Int, _ end: Int) -> Void) {
    while let place = nextSample(in: bytes, from: position, before: end) {
      let sample = Self.sample(bytes, at: place)
      for candidate in buckets[Self.place(of: sample, mask: filter.count - 1).word] where candidate.sample == sample {
        let start = place - candidate.offset
        if start >= 0 && Self.head(bytes, at: start) == candidate.head { found(candidate.id, start + candidate.length) }
      }
      position = place + stride
    }
    position = max(position, (end + stride - 1) / stride * stride)
  }

  @inline(__always) private func nextSample(in bytes: Bytes, from start: Int, before end: Int) -> Int? {
    let (end, stride) = (min(end, bytes.count &- Self.sampleSize &+ 1), stride)
    return filter.withUnsafeBufferPointer { filter in
      var position = start
      while position < end {
        let raw = UnsafeRawPointer(bytes.pointer).loadUnaligned(fromByteOffset: position, as: UInt32.self)
        let (word, first, second) = Self.place(of: raw.littleEndian | 0x2020_2020, mask: filter.count &- 1)
        if filter[word] &>> first & filter[word] &>> second & 1 != 0 { return position }
        position &+= stride
      }
      return nil
    }
  }

  // Setting bit 5 of each byte makes these blind to case.
  private static func sample(_ bytes: Bytes, at offset: Int) -> UInt32 {
    bytes.littleEndian(UInt32.self, at: offset) | 0x2020_2020
  }

  private static func head(_ bytes: Bytes, at offset: Int) -> UInt64 {
    bytes.littleEndian(UInt64.self, at: offset) | 0x2020_2020_2020_2020
  }

  @inline(__always) private static func place(of sample: UInt32, mask: Int) -> (word: Int, UInt64, UInt64) {
    let hash = UInt64(sample) &* 0x9E37_79B9_7F4A_7C15
    return (Int(truncatingIfNeeded: hash >> 32) & mask, hash >> 58, hash >> 52)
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
