import AtRestReading
import AtRestSupport

/// Where the stored bytes of a sparse file belong. The rest of it is zeros.
struct SparseMap: Sendable {
  let size: Int
  private(set) var storedSize = 0
  private var extents: [(range: Range<Int>, storedOffset: Int)] = []

  init(size: Int) {
    self.size = size
  }

  /// An extent that is out of order or outside the file is left out.
  mutating func addData(at start: Int, count: Int) {
    guard count > 0, start >= extents.last?.range.upperBound ?? 0, count <= size - start else { return }
    extents.append((start..<start + count, storedSize))
    storedSize += count
  }

  /// The file with its holes.
  func expanding(_ stored: Content) -> Content {
    switch stored {
    case .seekable(let source):
      return .seekable(Source(map: self, stored: source))
    case .sequential(let stream):
      var offset = 0
      return .sequential(
        ClosureStream { buffer in
          let count = try readPiece(at: offset, into: buffer) { try stream.read(into: $1) }
          offset += count
          return count
        })
    }
  }

  /// Reads up to the end of one extent or hole.
  private func readPiece(at offset: Int, into buffer: MutableBytes, stored: (Int, MutableBytes) throws -> Int) throws
    -> Int
  {
    guard offset >= 0, offset < size else { return 0 }
    var (low, high) = (0, extents.count)
    while low < high {
      let middle = (low + high) / 2
      if extents[middle].range.upperBound <= offset { low = middle + 1 } else { high = middle }
    }
    let (range, storedOffset) = low < extents.count ? extents[low] : (size..<size, storedSize)
    if range.contains(offset) {
      return try stored(storedOffset + (offset - range.lowerBound), buffer.upTo(range.upperBound - offset))
    }
    let hole = buffer.upTo(range.lowerBound - offset)
    hole.fill(with: 0)
    return hole.count
  }

  private final class Source: ByteSource {
    private let map: SparseMap
    private let stored: any ByteSource

    init(map: SparseMap, stored: any ByteSource) {
      self.map = map
      self.stored = stored
    }

    var size: Int { map.size }

    func read(at offset: Int, into buffer: MutableBytes) throws -> Int {
      var total = 0
      while total < buffer.count {
        let count = try map.readPiece(at: offset + total, into: buffer.from(total), stored: stored.read)
        if count == 0 { break }
        total += count
      }
      return total
    }
  }
}
