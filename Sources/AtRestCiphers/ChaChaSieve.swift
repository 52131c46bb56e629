import AtRestReading
import AtRestSupport

/// Turns wrong keys away for ChaChaPoly, by the start of each place's longest sample. One instance serves one thread.
package final class ChaChaSieve {
  package static let keyLength = 32

  private let box = SealedBox(.chaChaPoly, keyLength: keyLength)
  private let starts: [(place: Int, bytes: [UInt8], mask: Block)]
  private let plain = ByteBuffer()

  package init(_ places: [OpaqueValues]) {
    starts = places.enumerated().compactMap { index, place in
      let sample = place.samples[0]
      return SealedStart.mask(ofSize: sample.size).map {
        (index, Array(sample.start.prefix(SealedBox.nonceSize + AES.blockSize)), $0)
      }
    }
  }

  /// About how many nanoseconds a place adds to each key. Nil if it cannot be a sealed box.
  package static func cost(of place: OpaqueValues) -> Int? {
    let size = place.samples[0].size
    return SealedStart.mask(ofSize: size).map { _ in 600 + SealedStart.cost(ofSize: size) }
  }

  /// The indices of the places that the key may open.
  package func places(for key: Bytes) -> [Int] {
    var passed: [Int] = []
    for start in starts {
      start.bytes.withBytes { box?.peek(at: $0, key: key, into: plain) }
      if SealedStart.isPromising(plain.bytes.block(0), mask: start.mask) { passed.append(start.place) }
    }
    return passed
  }
}

/// The test of a sealed box's first block, which may be longer than what the box holds.
enum SealedStart {
  private static let overhead = SealedBox.nonceSize + SealedBox.tagSize
  /// A PIN. Of anything shorter, too many wrong keys would pass.
  private static let shortestText = 4

  /// Ones where the first block has ciphertext.
  static func mask(ofSize size: Int) -> Block? {
    let length = size - overhead
    return length < shortestText ? nil : Block.max >> (8 * max(0, AES.blockSize - length))
  }

  @inline(__always) static func isPromising(_ plain: Block, mask: Block) -> Bool {
    guard mask != .max else { return plain.isPromising() }
    // No control characters, which have neither of these bits.
    let text = plain & mask
    let visible = (text | text << 1 | text << 2) & Block.highBits
    return visible == Block.highBits & mask && text.isPromising(strays: 0)
  }

  /// About how many nanoseconds are spent, for each key, on proving those that pass by chance.
  static func cost(ofSize size: Int) -> Int {
    size - overhead < shortestText ? 0 : 10 + (8000 >> min(62, (size - overhead) * 5 / 4))
  }
}
