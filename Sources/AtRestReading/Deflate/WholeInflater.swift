import AtRestSupport
import CDeflate

/// libdeflate's decompressor. It is far faster than zlib's, but needs all of a sound stream and room for all of it.
final class WholeInflater {
  private static let largestOutput = 1 << 20

  private let state: OpaquePointer

  init() {
    guard let state = libdeflate_alloc_decompressor() else { fatalError("out of memory") }
    self.state = state
  }

  deinit { libdeflate_free_decompressor(state) }

  /// Appends the content if the bytes are exactly one small gzip member. Anything else is left to `InflatingStream`.
  func inflate(gzip bytes: Bytes, into output: ByteBuffer) -> Bool {
    let size = Int(bytes.littleEndian(UInt32.self, at: bytes.count - 4))
    guard (1...Self.largestOutput).contains(size) else { return false }
    let written = output.append(atMost: size) { room in
      var consumed = 0
      let status = libdeflate_gzip_decompress_ex(state, bytes.pointer, bytes.count, room.pointer, size, &consumed, nil)
      return status == LIBDEFLATE_SUCCESS && consumed == bytes.count ? size : 0
    }
    return written > 0
  }
}
