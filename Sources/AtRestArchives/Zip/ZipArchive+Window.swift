import AtRestReading
import AtRestSupport

extension ZipArchive {
  /// Reads a source of any size through one small buffer.
  final class Window {
    private static let pieceSize = 64 << 10

    let source: any ByteSource
    private let buffer = ByteBuffer()
    private var start = 0

    init(_ source: any ByteSource) {
      self.source = source
    }

    /// Up to `count` bytes, valid until the window is next used.
    func bytes(at offset: Int, count: Int) throws -> Bytes { try atLeast(count, at: offset).upTo(count) }

    /// The next offset that holds `PK` and two bytes that could complete a signature.
    func nextSignature(from offset: Int) throws -> (offset: Int, signature: ZipSignature)? {
      var offset = offset
      while true {
        let piece = try atLeast(4, at: offset)
        guard piece.count >= 4 else { return nil }
        var index = 0
        while let found = piece.firstIndex(of: UInt8(ascii: "P"), from: index) {
          if let signature = ZipSignature(piece.from(found)) { return (offset + found, signature) }
          index = found + 1
        }
        offset += piece.count - 3
      }
    }

    private func atLeast(_ count: Int, at offset: Int) throws -> Bytes {
      guard offset >= 0, offset < source.size else { return .empty }
      if offset < start || offset + min(count, source.size - offset) > start + buffer.count {
        buffer.removeAll()
        start = offset
        try source.read(at: offset, count: max(count, Self.pieceSize), appendingTo: buffer)
      }
      return buffer.bytes.from(offset - start)
    }
  }
}
