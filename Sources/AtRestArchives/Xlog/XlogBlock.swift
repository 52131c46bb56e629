import AtRestReading
import AtRestSupport

/// One block of an xlog file: a magic, a sequence number, two hours, a length, a key, the payload and a zero.
struct XlogBlock {
  enum Kind {
    case plain, deflate, zstd, encrypted
    /// Deflate in pieces, each after its length.
    case deflatePieces
  }

  static let magics: ClosedRange<UInt8> = 0x03...0x0D
  private static let keyOffset = 9

  let kind: Kind
  private let key: Bytes
  /// As much of it as there is.
  let payload: Bytes
  let length: Int
  /// Whether the closing zero is where the header says.
  let isWhole: Bool

  init?(startOf bytes: Bytes) {
    let magic = bytes[0]
    guard Self.magics.contains(magic), bytes[3] < 24, bytes[4] < 24 else { return nil }
    let start = Self.keyOffset + (magic <= 0x05 ? 4 : 64)
    let end = start + Int(bytes.littleEndian(UInt32.self, at: 5))
    key = bytes.slice(Self.keyOffset, start)
    payload = bytes.slice(start, end)
    guard !payload.isEmpty else { return nil }
    length = end + 1
    isWhole = end < bytes.count && bytes[end] == 0
    // With compression turned off, blocks keep their magic and are not numbered.
    let isNumbered = bytes.uint16(at: 1) != 0
    switch magic {
    case 0x04: kind = .deflate
    case 0x05: kind = .deflatePieces
    case 0x07, 0x0C: kind = .encrypted
    case 0x09: kind = isNumbered || !payload.looksLikeText ? .deflate : .plain
    case 0x0D: kind = isNumbered || !payload.looksLikeText ? .zstd : .plain
    // Lines that are written at once are in the clear, even where the magic says that there is a key.
    default: kind = .plain
    }
  }

  /// Whether its content bears out its header, which has too few fixed bits to go by.
  var isConvincing: Bool {
    switch kind {
    case .plain: isWhole && payload.count >= 8 && payload.looksLikeText
    case .deflate: Self.inflatesToText(payload)
    case .deflatePieces: isWhole && Self.inflatesToText(payload.from(2).upTo(Self.lengthOfPiece(payload)))
    case .zstd: payload.littleEndian(UInt32.self, at: 0) == ZstdFrame.magic
    case .encrypted: isWhole && key.occurrences(of: 0) < 6 && !key.looksLikeText
    }
  }

  func joinPieces(into buffer: ByteBuffer) {
    var rest = payload
    while !rest.isEmpty {
      let end = 2 + Self.lengthOfPiece(rest)
      buffer.append(rest.slice(2, end))
      rest = rest.from(end)
    }
  }

  private static func lengthOfPiece(_ bytes: Bytes) -> Int { Int(bytes.littleEndian(UInt16.self, at: 0)) }

  private static func inflatesToText(_ bytes: Bytes) -> Bool {
    let start = ByteBuffer()
    start.append(atMost: 64) { Inflater(.raw).inflate(bytes.upTo(1024), into: $0).produced }
    return withExtendedLifetime(start) { start.count >= 8 && start.bytes.looksLikeText }
  }
}
