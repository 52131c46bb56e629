import AtRestReading
import AtRestSupport
import CZlib

extension String {
  package var bytes: [UInt8] { Array(utf8) }
}

extension FixedWidthInteger {
  package var littleEndianBytes: [UInt8] { (0..<bitWidth / 8).map { UInt8(truncatingIfNeeded: self >> (8 * $0)) } }
  package var bigEndianBytes: [UInt8] { littleEndianBytes.reversed() }
}

extension [UInt8] {
  package init(hexDigits: String) {
    let buffer = ByteBuffer()
    hexDigits.withBytes { Hex.decode($0, into: buffer) }
    self = withExtendedLifetime(buffer) { buffer.bytes.array }
  }

  package var base64: String { Base64.encode(self) }
  package var hex: String { Hex.encode(self) }
  package var gzipped: [UInt8] { deflated(.gzip) }

  package func deflated(_ framing: Inflater.Framing) -> [UInt8] {
    var stream = z_stream()
    var output = [UInt8](repeating: 0, count: count + count / 100 + 128)
    withUnsafeBufferPointer { input in
      output.withUnsafeMutableBufferPointer { room in
        deflateInit2_(&stream, 6, Z_DEFLATED, framing.rawValue, 8, 0, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
        (stream.next_in, stream.avail_in) = (input.baseAddress, UInt32(input.count))
        (stream.next_out, stream.avail_out) = (room.baseAddress, UInt32(room.count))
        deflate(&stream, Z_FINISH)
        deflateEnd(&stream)
      }
    }
    return Array(output.prefix(Int(stream.total_out)))
  }
}

/// SplitMix64, so that a randomised test does the same on every run.
package struct SeededRandom: RandomNumberGenerator {
  private var state: UInt64

  package init(seed: UInt64) {
    state = seed
  }

  package mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var mixed = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    mixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
    return mixed ^ mixed >> 31
  }

  package mutating func bytes(_ count: Int) -> [UInt8] { (0..<count).map { _ in UInt8(truncatingIfNeeded: next()) } }

  package mutating func word(_ length: Int = 18) -> String {
    let alphabet = Array("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
    return String((0..<length).map { _ in alphabet[Int(next() % UInt64(alphabet.count))] })
  }
}
