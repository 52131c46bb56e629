import AtRestModel
import AtRestSupport

/// A format that compresses or encrypts, and that is known only by its signature.
package struct UndecodedFormat: Sendable {
  /// One row a format. Of two that match, the first counts.
  package static let all: [UndecodedFormat] = [
    compressed("7z", hex("377abcaf271c")),
    compressed("RAR", hex("526172211a07")),
    compressed("Apple Archive", text("AA01"), text("YAA1")) { $0.from(6).starts(with: "TYP1") },
    compressed("compressed Apple Archive", magics: "xez4bf-".map { text("pbz\($0)") }) { $0.uint32(at: 4) == 0 },
    compressed("signed Apple Archive", text("AEA1\0\0\0")),
    encrypted("Apple Encrypted Archive", text("AEA1")) { $0.uint16(at: 5) == 0 },
    compressed("legacy LZ4 frame", hex("02214c18")) { $0[6] <= 0x80 && $0[7] == 0 },
    compressed("Snappy frames", hex("ff060000") + text("sNaPpY"), hex("82") + text("SNAPPY\0")),
    compressed("lzip", text("LZIP")) { $0[4] <= 1 && $0[6] == 0 },
    compressed("lzop", hex("894c5a4f000d0a1a0a")),
    compressed("Unix compress", hex("1f9d"), confirmedBy: startsWithLZWCodes),
    compressed("xar", text("xar!")) { $0[4] == 0 && $0.uint16(at: 6) == 1 },
    compressed("cab", text("MSCF")) { $0.uint32(at: 4) == 0 },
    encrypted("OpenSSL enc", text("Salted__")) { $0.count > 16 && !$0.upTo(32).looksLikeText },
    encrypted("age", text("age-encryption.org/v1\n-> ")) { _ in true },
    encrypted(
      "OpenPGP message", hex("84"), hex("85"), hex("8c"), hex("c1"), hex("c3"), confirmedBy: OpenPGP.isEncrypted),
    encrypted("KeePass", hex("03d9a29a65fb4bb5"), hex("03d9a29a67fb4bb5")),
    encrypted("encrypted disk image", text("encrcdsa\0")),
    encrypted("LUKS", text("LUKS") + hex("babe")),
    encrypted("AES Crypt", text("AES\u{2}\0\0"), text("AES\u{3}\0\0")),
  ]

  /// Random bytes start with a magic this long too seldom to matter, even among millions of base64 runs.
  private static let firmLength = 6
  /// The same, for the far fewer values whose start is no guess.
  private static let firmLengthOfStoredValue = 4

  package let name: String
  package let reason: Gap.Reason
  let magics: [[UInt8]]
  /// Tests the rest of the header, for when the magic alone could be chance or ordinary text.
  private let isConfirmed: @Sendable (Bytes) -> Bool

  /// `isGuess` says that the bytes were decoded from what may be no encoding at all.
  package func matches(_ bytes: Bytes, isGuess: Bool) -> Bool {
    let magic = magics.first { magic in magic.withBytes { bytes.starts(with: $0) } }
    guard let magic, bytes.count > magic.count + 4 else { return false }
    if isConfirmed(bytes) { return true }
    return magic.count >= (isGuess ? Self.firmLength : Self.firmLengthOfStoredValue) && !bytes.upTo(64).looksLikeText
  }

  private typealias Test = @Sendable (Bytes) -> Bool

  private static func compressed(_ name: String, magics: [[UInt8]], confirmedBy test: @escaping Test) -> Self {
    Self(name: name, reason: .unsupported, magics: magics, isConfirmed: test)
  }

  private static func compressed(_ name: String, _ magics: [UInt8]..., confirmedBy test: Test? = nil) -> Self {
    compressed(name, magics: magics, confirmedBy: test ?? { _ in false })
  }

  private static func encrypted(_ name: String, _ magics: [UInt8]..., confirmedBy test: Test? = nil) -> Self {
    Self(name: name, reason: .encrypted, magics: magics, isConfirmed: test ?? { _ in false })
  }

  private static func text(_ text: String) -> [UInt8] { Array(text.utf8) }

  private static func hex(_ digits: String) -> [UInt8] { Hex.decode(digits) }

  /// The first codes have nine bits, and none can name a table entry that does not exist yet.
  private static func startsWithLZWCodes(_ bytes: Bytes) -> Bool {
    let codes = bytes.from(3)
    let count = min(64, codes.count * 8 / 9)
    guard (0x8C...0x90).contains(bytes[2]), count >= 14 else { return false }
    return (0..<count).allSatisfy { index in
      let code = Int(codes.littleEndian(UInt16.self, at: index * 9 / 8)) >> (index * 9 % 8) & 0x1FF
      return code <= 256 + index
    }
  }
}
