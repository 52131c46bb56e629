import AtRestSupport

/// Where the gzip and zlib streams with a sound checksum lie in some bytes.
///
/// A reader that only guesses at its format asks this before it splits the bytes, since a split stream would be lost.
package struct EmbeddedStreams {
  private static let pieceSize = 16 << 10

  private let bytes: Bytes
  /// In order, and not overlapping.
  private var ranges: [Range<Int>] = []

  package init(in bytes: Bytes, sink: ValueSink) throws {
    self.bytes = bytes
    var (gzip, zlib) = (bytes.firstIndex(of: 0x1F) ?? .max, bytes.firstIndex(of: 0x78) ?? .max)
    while min(gzip, zlib) < bytes.count {
      let start = min(gzip, zlib)
      let rest = bytes.from(start)
      var end = start + 1
      if start == gzip ? GzipReader.hasSignature(rest) : Inflater.hasZlibHeader(rest),
        let length = try Self.length(ofStream: rest, framing: start == gzip ? .gzip : .zlib, sink: sink)
      {
        end = start + length
        ranges.append(start..<end)
      }
      if gzip < end { gzip = bytes.firstIndex(of: 0x1F, from: end) ?? .max }
      if zlib < end { zlib = bytes.firstIndex(of: 0x78, from: end) ?? .max }
    }
  }

  package var isEmpty: Bool { ranges.isEmpty }

  /// Whether either end of a slice of the bytes lies inside a stream.
  package func areCut(around slice: Bytes) -> Bool {
    guard let start = bytes.offset(of: slice) else { return false }
    return areCut(at: start) || areCut(at: start + slice.count)
  }

  package func areCut(at offset: Int) -> Bool {
    var (low, high) = (0, ranges.count)
    while low < high {
      let middle = (low + high) / 2
      if ranges[middle].upperBound <= offset { low = middle + 1 } else { high = middle }
    }
    return low < ranges.count && ranges[low].lowerBound < offset
  }

  private static func length(ofStream bytes: Bytes, framing: Inflater.Framing, sink: ValueSink) throws -> Int? {
    let inflater = Inflater(framing)
    var consumed = 0
    return try sink.memory.withBuffer { scratch in
      while true {
        var step = (consumed: 0, produced: 0, status: Inflater.Status.failed)
        scratch.append(atMost: pieceSize) { room in
          step = inflater.inflate(bytes.from(consumed), into: room)
          return 0
        }
        consumed += step.consumed
        try sink.budget.spend(visited: step.consumed)
        try sink.budget.spend(decoded: step.produced)
        if step.status == .finished { return consumed }
        if step.status == .failed || step.consumed + step.produced == 0 { return nil }
      }
    }
  }
}
