import Foundation

/// Base64 in the standard and the URL-safe alphabet.
@usableFromInline package enum Base64 {
  /// The six bits that a character stands for, or 64 for any other byte.
  @inlinable package static func value(of byte: UInt8) -> UInt8 {
    // Each character of the table is 48 more than the value of the ASCII character at its index.
    let table: StaticString = """
      pppppppppppppppppppppppppppppppppppppppppppnpnpodefghijklmpppppp\
      p0123456789:;<=>?@ABCDEFGHIppppopJKLMNOPQRSTUVWXYZ[\\]^_`abcppppp
      """
    return table.utf8Start[Int(min(byte, 127))] &- 48
  }

  @inlinable package static func isDigit(_ byte: UInt8) -> Bool { value(of: byte) < 64 }

  /// Appends the decoded bytes, passing over padding, white space and anything else outside the alphabet.
  package static func decode(_ text: Bytes, into output: ByteBuffer) {
    output.append(atMost: text.count / 4 * 3 + 3) { decode(text, into: $0) }
  }

  /// Returns how many bytes there are. `room` should have three more than that.
  package static func decode(_ text: Bytes, into room: MutableBytes) -> Int {
    var (written, pending, pendingBits) = (0, UInt32(0), UInt32(0))
    var index = 0
    while index <= text.count &- 4 {
      let group = text.littleEndian(UInt32.self, at: index)
      func value(_ shift: UInt32) -> UInt32 { UInt32(Self.value(of: UInt8(truncatingIfNeeded: group &>> shift))) }
      let (a, b, c, d) = (value(0), value(8), value(16), value(24))
      guard a | b | c | d < 64 else { break }
      room.store(littleEndian: (a << 26 | b << 20 | c << 14 | d << 8).byteSwapped, at: written)
      (written, index) = (written &+ 3, index &+ 4)
    }
    for byte in text.from(index) {
      let value = value(of: byte)
      guard value < 64 else { continue }
      pending = pending &<< 6 | UInt32(value)
      pendingBits &+= 6
      if pendingBits >= 8 {
        pendingBits &-= 8
        room[written] = UInt8(truncatingIfNeeded: pending &>> pendingBits)
        written &+= 1
      }
    }
    return written
  }

  package static func decode(_ text: String) -> [UInt8] {
    let buffer = ByteBuffer()
    text.withBytes { decode($0, into: buffer) }
    return buffer.array
  }

  package static func encode(_ bytes: [UInt8]) -> String { Data(bytes).base64EncodedString() }
}
