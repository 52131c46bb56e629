import AtRestModel
import AtRestReading
import AtRestSupport

/// What JavaScript's lz-string writes. It has no header, so it is known by all of its codes being valid.
struct LZStringReader: FormatReader {
  // The first bytes are those that the packing makes of a stream's first character.
  static let unicode = LZStringReader(.fifteenBits, .firstByte([UInt8(ascii: "\"")] + Array(0xC2...0xE6)))
  static let base64 = LZStringReader(.base64, .firstCharacter("\"ABCDEFGHIJKLMNOP"))
  static let webStorage = LZStringReader(.littleEndianUnits, .firstByte(Array(0x00...0x07) + Array(0x80...0x87)))
  static let binary = LZStringReader(.bytes, .guess)

  private enum Fit {
    case none
    /// It is short or has no end, so it may be something else as well.
    case possible
    case certain
  }

  /// Fewer codes than this hold too little to be worth the false starts.
  private static let fewestCodes = 4
  /// About a third of random codes are invalid, so this many are no coincidence.
  private static let convincingCodes = 32

  let format = Format("lz-string")
  let signature: Signature
  private let packing: LZStringBits.Packing

  private init(_ packing: LZStringBits.Packing, _ signature: Signature) {
    self.packing = packing
    self.signature = signature
  }

  private var isText: Bool { packing != .bytes && packing != .littleEndianUnits }

  func mayKnowShortValue(startingWith byte: UInt8) -> Bool { isText }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    // Most binary values are ids, which are too short to be convincing.
    (isText || probe.bytes.count >= Self.convincingCodes) && fit(probe.bytes) != .none
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    let stream = LZStringStream(LZStringCodes(LZStringBits(bytes, packing: packing)))
    func readText() throws {
      try sink.at(.layer("lz-string")) { try sink.files.read(stream) }
    }
    if fit(bytes) == .certain { return try readText() }
    try sink.within(.guess, readText)
    let value = Value(bytes, .bytes)
    try sink.salvage(value, isText: value.isText)
  }

  private func fit(_ bytes: Bytes) -> Fit {
    var codes = LZStringCodes(LZStringBits(bytes, packing: packing))
    var count = 0
    while true {
      switch codes.next() {
      case .character(let unit):
        if count == 0 && unit < 0x20 && !UInt8(unit).isWhitespace { return .none }
      case .entry:
        break
      case .end:
        if count >= Self.convincingCodes { return .certain }
        return isText && count >= Self.fewestCodes ? .possible : .none
      case .cutShort:
        return count >= Self.convincingCodes ? .possible : .none
      case .invalid:
        return .none
      }
      count += 1
    }
  }
}
