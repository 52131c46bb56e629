import AtRestReading
import AtRestSupport

/// The text of an lz-string stream, in UTF-8, as far as its codes are valid.
///
/// The text can grow with the square of the input, so it is made a piece at a time.
final class LZStringStream: ByteStream {
  /// An earlier entry with one more UTF-16 unit.
  private struct Entry {
    let prefix: UInt32?
    let first: UInt16
    let last: UInt16
  }

  private var codes: LZStringCodes
  private var entries: [Entry] = []
  private var previous: Int?
  private var reversedUnits: [UInt16] = []
  private var highSurrogate: UInt32 = 0
  private var hasEnded = false
  private let output = OutputWindow(reach: 0)

  init(_ codes: LZStringCodes) {
    self.codes = codes
  }

  func read(into buffer: MutableBytes) throws -> Int {
    try output.read(into: buffer) {
      while output.hasRoom && !hasEnded { decodeCode() }
      return !hasEnded
    }
  }

  private func decodeCode() {
    let current: Int
    switch codes.next() {
    case .character(let unit):
      current = entries.count
      entries.append(Entry(prefix: nil, first: unit, last: unit))
    case .entry(let index):
      current = index
    case .end, .cutShort, .invalid:
      hasEnded = true
      return
    }
    if let previous {
      // A code may name the very entry that it completes.
      let first = entries[current < entries.count ? current : previous].first
      entries.append(Entry(prefix: UInt32(previous), first: entries[previous].first, last: first))
    }
    previous = current
    write(entry: current)
  }

  private func write(entry index: Int) {
    reversedUnits.removeAll(keepingCapacity: true)
    var next: Int? = index
    while let entry = next.map({ entries[$0] }) {
      reversedUnits.append(entry.last)
      next = entry.prefix.map(Int.init)
    }
    for unit in reversedUnits.reversed().lazy.map(UInt32.init) {
      if let scalar = Unicode.Scalar(unit) ?? Unicode.Scalar(high: highSurrogate, low: unit) {
        output.buffer.append(scalar)
      }
      highSurrogate = unit
    }
  }
}
