import AtRestReading
import AtRestSupport

/// Decoded bytes that wait to be read, after as much history as a copy can reach.
final class OutputWindow {
  /// About how much a decoder produces before it is read.
  static let pieceSize = 64 << 10

  let buffer = ByteBuffer()
  private let reach: Int
  private var delivered = 0
  private var hasEnded = false
  private var failure: (any Error)?

  init(reach: Int) {
    self.reach = reach
  }

  var hasRoom: Bool { buffer.count - delivered < Self.pieceSize }

  /// Hands over waiting bytes. When there are none it calls `decodeMore`, which returns false at the end.
  /// An error is thrown only after the bytes that preceded it have been read.
  func read(into destination: MutableBytes, decodeMore: () throws -> Bool) throws -> Int {
    while delivered == buffer.count {
      if let failure { throw failure }
      if hasEnded { return 0 }
      if delivered > 4 * reach {
        buffer.removeFirst(delivered - reach)
        delivered = reach
      }
      do { hasEnded = try !decodeMore() } catch { failure = error }
    }
    let count = destination.copy(from: buffer.bytes.from(delivered))
    delivered += count
    return count
  }

  /// Appends `count` bytes that repeat those `distance` back. The two ranges may overlap.
  func copy(_ count: Int, distance: Int) throws {
    guard count > 0 else { return }
    guard distance > 0, distance <= buffer.count else { throw ReadError.corruptBlock }
    buffer.append(atMost: count) { room in
      var filled = room.copy(from: buffer.bytes.from(buffer.count - distance))
      while filled < count { filled += room.from(filled).copy(from: room.bytes.upTo(filled)) }
      return filled
    }
  }
}

extension ReadError {
  static let corruptBlock = ReadError.damaged("the compressed data is corrupt")
}
