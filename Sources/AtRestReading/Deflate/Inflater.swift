import AtRestSupport
import CZlib

/// zlib's decompressor.
package final class Inflater {
  package enum Framing: Int32, Sendable {
    case raw = -15
    case zlib = 15
    case gzip = 31
  }

  package enum Status {
    case wantsMore, finished, failed
  }

  /// On the heap because zlib remembers its address.
  private let state = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)

  package init(_ framing: Framing) {
    state.initialize(to: z_stream())
    guard atrest_inflate_init(state, framing.rawValue) == Z_OK else { fatalError("out of memory") }
  }

  /// It goes on where the other is. The copy takes about 40 KB.
  package init(copying other: Inflater) {
    state.initialize(to: z_stream())
    guard inflateCopy(state, other.state) == Z_OK else { fatalError("out of memory") }
  }

  deinit {
    inflateEnd(state)
    state.deallocate()
  }

  package static func hasZlibHeader(_ bytes: Bytes) -> Bool {
    bytes[0] & 0x8F == 8 && bytes.bigEndian(UInt16.self, at: 0) % 31 == 0 && bytes[1] & 0x20 == 0
  }

  /// Makes ready for another stream of the same framing.
  package func reset() { inflateReset(state) }

  package func inflate(_ input: Bytes, into output: MutableBytes) -> (consumed: Int, produced: Int, status: Status) {
    let (offered, room) = (UInt32(clamping: input.count), UInt32(clamping: output.count))
    state.pointee.next_in = input.pointer
    state.pointee.avail_in = offered
    state.pointee.next_out = output.pointer
    state.pointee.avail_out = room
    let code = CZlib.inflate(state, Z_NO_FLUSH)
    let status: Status = code == Z_STREAM_END ? .finished : code == Z_OK || code == Z_BUF_ERROR ? .wantsMore : .failed
    return (Int(offered - state.pointee.avail_in), Int(room - state.pointee.avail_out), status)
  }
}

/// The CRC-32 of zlib, zip and others, continued from `previous`.
package func crc32(of bytes: Bytes, continuing previous: UInt32 = 0) -> UInt32 {
  UInt32(truncatingIfNeeded: crc32_z(uLong(previous), bytes.pointer, bytes.count))
}
