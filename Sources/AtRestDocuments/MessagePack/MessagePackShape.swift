import AtRestSupport

/// Tells MessagePack from noise by stepping over its tokens. `MessagePackToken` would throw, and so allocate.
enum MessagePackShape {
  static let containerMarkers: [UInt8] = Array(0x80...0x9F) + Array(0xDC...0xDF)
  /// The bytes of text that noise seldom comes up with.
  private static let enoughText = 4

  /// Whether the bytes are maps or arrays from end to end, and hold some text or a sizeable piece of binary data.
  @inline(__always) static func isDocument(_ bytes: Bytes) -> Bool {
    startsContainer(bytes[0]) && evidence(in: bytes) >= enoughText
  }

  @inline(__always) static func startsContainer(_ marker: UInt8) -> Bool {
    marker & 0xE0 == 0x80 || marker & 0xFC == 0xDC
  }

  private static func evidence(in bytes: Bytes) -> Int {
    var (offset, pending, evidence) = (0, 0, 0)
    while offset < bytes.count {
      let marker = bytes[offset]
      if pending == 0 {
        guard startsContainer(marker) else { return 0 }
        pending = 1
      }
      guard let (header, payload, children) = extent(at: offset, in: bytes) else { return 0 }
      let end = offset + header + payload
      pending += children - 1
      guard pending <= bytes.count - end else { return 0 }
      switch marker {
      case 0xA0...0xBF, 0xD9...0xDB:
        let isFirstKey = offset == 1 && bytes[0] < 0x90 && payload >= 2
        if bytes.slice(offset + header, end).isStrictText { evidence += isFirstKey ? enoughText : payload }
      case 0xC4...0xC9: evidence += payload >= 16 ? enoughText : 0
      default: break
      }
      offset = end
    }
    return evidence
  }

  @inline(__always) private static func extent(at offset: Int, in bytes: Bytes) -> (
    header: Int, payload: Int, children: Int
  )? {
    func length(_ widthLog2: UInt8) -> Int {
      switch widthLog2 {
      case 0: Int(bytes[offset + 1])
      case 1: Int(bytes.bigEndian(UInt16.self, at: offset + 1))
      default: Int(bytes.bigEndian(UInt32.self, at: offset + 1))
      }
    }
    let marker = bytes[offset]
    switch marker {
    case 0x00...0x7F, 0xE0...0xFF, 0xC0, 0xC2, 0xC3: return (1, 0, 0)
    case 0x80...0x8F: return (1, 0, 2 * Int(marker & 0x0F))
    case 0x90...0x9F: return (1, 0, Int(marker & 0x0F))
    case 0xA0...0xBF: return (1, Int(marker & 0x1F), 0)
    case 0xC4...0xC6: return (1 + 1 << (marker - 0xC4), length(marker - 0xC4), 0)
    case 0xC7...0xC9: return (2 + 1 << (marker - 0xC7), length(marker - 0xC7), 0)
    case 0xCA...0xD3: return (1, 1 << (marker & 3), 0)
    case 0xD4...0xD8: return (2, 1 << (marker - 0xD4), 0)
    case 0xD9...0xDB: return (1 + 1 << (marker - 0xD9), length(marker - 0xD9), 0)
    case 0xDC, 0xDD: return (marker == 0xDC ? 3 : 5, 0, length(marker - 0xDB))
    case 0xDE, 0xDF: return (marker == 0xDE ? 3 : 5, 0, 2 * length(marker - 0xDD))
    default: return nil
    }
  }
}
