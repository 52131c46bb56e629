import AtRestSupport

/// The values at one place of a store that may be encrypted. One column or one key shares its cipher's key, so a few
/// samples stand for them all.
package struct OpaqueValues: Sendable {
  package enum Likelihood: Sendable, Comparable {
    /// It may as well be a digest, an id or a token.
    case possible
    /// The same, but under the name of something that apps encrypt.
    case possibleSecret
    /// It looks encrypted, and a report says so.
    case likely
  }

  package struct Sample: Sendable, Hashable {
    package static let mostBytes = 1024

    package let start: [UInt8]
    package let size: Int

    package init(_ start: Bytes, size: Int) {
      self.start = start.upTo(Self.mostBytes).array
      self.size = size
    }

    package var isWhole: Bool { start.count == size }
  }

  private static let mostSamples = 3
  private static let mostFirstBlocks = 4096

  /// Of the first value.
  package var trail: [OwnedStep]
  package let header: CipherHeader?
  package var likelihood: Likelihood
  /// Whether none of its values is live.
  package internal(set) var isDeleted = true
  /// The longest first.
  package private(set) var samples: [Sample] = []
  /// Of the values that are whole blocks, one after another. One that starts with a seed gives the IV of CBC away.
  package private(set) var firstBlocks: [UInt8] = []
  /// Whether some of them are a whole value of the app's own, and not a part of some text or of what a server sent.
  package internal(set) var hasWholeValue = false
  package private(set) var count = 0
  package private(set) var bytes = 0
  /// Whether it also counts the values of further places, which were too many to tell apart.
  package internal(set) var standsForMore = false

  package init(at trail: [OwnedStep], header: CipherHeader?, likelihood: Likelihood) {
    self.trail = trail
    self.header = header
    self.likelihood = likelihood
  }

  package mutating func add(_ start: Bytes, size: Int) {
    count += 1
    bytes += size
    if size % AES.blockSize == 0 { keep(firstBlocks: start.upTo(AES.blockSize)) }
    guard samples.count < Self.mostSamples || size > samples[0].size else { return }
    keep(Sample(start, size: size))
  }

  mutating func add(_ other: OpaqueValues) {
    count += other.count
    bytes += other.bytes
    likelihood = max(likelihood, other.likelihood)
    hasWholeValue = hasWholeValue || other.hasWholeValue
    other.firstBlocks.withBytes { keep(firstBlocks: $0) }
    isDeleted = isDeleted && other.isDeleted
    standsForMore = standsForMore || other.standsForMore
    for sample in other.samples { keep(sample) }
  }

  private mutating func keep(firstBlocks blocks: Bytes) {
    firstBlocks += blocks.upTo(Self.mostFirstBlocks * AES.blockSize - firstBlocks.count)
  }

  private mutating func keep(_ sample: Sample) {
    // Blocks that two samples share would count twice as evidence for a key.
    let isRepeat = samples.contains { known in
      known.start.prefix(AES.blockSize) == sample.start.prefix(AES.blockSize)
        || known.start.suffix(AES.blockSize) == sample.start.suffix(AES.blockSize)
    }
    guard !isRepeat else { return }
    samples.insert(sample, at: samples.firstIndex { $0.size < sample.size } ?? samples.count)
    // The shortest stays, since only a whole value has its tag.
    if samples.count > Self.mostSamples { samples.remove(at: 1) }
  }
}
