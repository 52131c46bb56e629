import AtRestReading
import AtRestSupport

/// The states of a finite state entropy decoder.
struct EntropyTable {
  private struct Entry {
    let symbol: UInt8
    let bitCount: UInt8
    let base: UInt16
  }

  private var entries: [Entry] = []

  /// `stateCount` is a power of two, and there are at most 256 symbols.
  init(frequencies: ArraySlice<Int>, stateCount: Int) throws {
    guard frequencies.reduce(0, +) <= stateCount else { throw ReadError.corruptBlock }
    entries.reserveCapacity(stateCount)
    for (symbol, frequency) in frequencies.enumerated() {
      for rank in frequency..<2 * frequency {
        let shift = rank.leadingZeroBitCount - stateCount.leadingZeroBitCount
        entries.append(Entry(symbol: UInt8(symbol), bitCount: UInt8(shift), base: UInt16(rank << shift - stateCount)))
      }
    }
  }

  /// Gives the symbol of a state, and moves to the next state.
  func step(_ state: inout Int, _ bits: inout BackwardBits) throws -> UInt8 {
    guard state < entries.count else { throw ReadError.corruptBlock }
    let entry = entries[state]
    state = Int(entry.base) + (try bits.read(Int(entry.bitCount)))
    return entry.symbol
  }
}

/// Reads a payload from its last bit to its first.
struct BackwardBits {
  private let bytes: Bytes
  private var position: Int

  /// `trim` is 7 less the number of unused bits in the last byte.
  init(_ bytes: Bytes, trim: Int) {
    self.bytes = bytes
    position = 8 * bytes.count + trim - 7
  }

  mutating func read(_ count: Int) throws -> Int {
    position -= count
    guard position >= 0 else { throw ReadError.corruptBlock }
    return bytes.bits(at: position, count: count)
  }
}

extension Bytes {
  /// Up to 17 bits, lowest first. Those past the end are 0.
  func bits(at position: Int, count: Int) -> Int {
    let index = position >> 3
    let word = Int(self[index]) | Int(self[index + 1]) << 8 | Int(self[index + 2]) << 16
    return (word &>> (position & 7)) & (1 &<< count - 1)
  }
}
