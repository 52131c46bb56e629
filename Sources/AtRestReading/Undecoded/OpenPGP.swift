import AtRestSupport

/// OpenPGP has no magic, so an encrypted message is known by its first two packets (RFC 9580).
enum OpenPGP {
  private enum Tag {
    static let publicKeySession: UInt8 = 1
    static let passwordSession: UInt8 = 3
    static let encryptedData: [UInt8] = [9, 18, 20]
  }

  static func isEncrypted(_ bytes: Bytes) -> Bool {
    guard let (body, rest) = split(bytes), let next = tag(of: rest) else { return false }
    let isSession = tag(of: bytes) == Tag.publicKeySession ? isPublicKeySession(body) : isPasswordSession(body)
    return isSession
      && (next == Tag.publicKeySession || next == Tag.passwordSession || Tag.encryptedData.contains(next))
  }

  private static func tag(of packet: Bytes) -> UInt8? {
    guard packet[0] >= 0x80 else { return nil }
    return packet[0] >= 0xC0 ? packet[0] & 0x3F : packet[0] >> 2 & 0x0F
  }

  /// A short packet's body, and what follows it.
  private static func split(_ packet: Bytes) -> (body: Bytes, rest: Bytes)? {
    var start = 2
    var length = Int(packet[1])
    if packet[0] == 0x85 {
      start = 3
      length = packet.uint16(at: 1)
    } else if packet[0] >= 0xC0 && length >= 192 {
      start = 3
      length = packet.uint16(at: 1) - 0xC000 + 192
    }
    guard start + length < packet.count else { return nil }
    return (packet.slice(start, start + length), packet.from(start + length))
  }

  /// A key's id and algorithm, and then a number that starts with its length in bits.
  private static func isPublicKeySession(_ body: Bytes) -> Bool {
    let (rsa, elGamal, curve, x25519): (UInt8, UInt8, UInt8, UInt8) = (1, 16, 18, 25)
    // Version 6 names the key by its version and fingerprint.
    if body[0] == 6 { return body[1] == 33 && body[2] == 6 && body[35] < 32 }
    guard body[0] == 3 else { return false }
    let endOfNumber = 12 + (body.uint16(at: 10) + 7) / 8
    switch body[9] {
    case rsa: return endOfNumber == body.count
    case elGamal: return endOfNumber + 2 + (body.uint16(at: endOfNumber) + 7) / 8 == body.count
    case curve: return endOfNumber + 1 + Int(body[endOfNumber]) == body.count
    case x25519: return 43 + Int(body[42]) == body.count
    default: return false
    }
  }

  /// A cipher, a salted derivation of the key, and its hash. Later versions put more before the derivation.
  private static func isPasswordSession(_ body: Bytes) -> Bool {
    guard (4...6).contains(body[0]), (12...100).contains(body.count) else { return false }
    let cipher = body[body[0] == 6 ? 2 : 1]
    let derivation = body.from([2, 3, 5][Int(body[0]) - 4])
    let isHashed = (derivation[0] == 1 || derivation[0] == 3) && (1...11).contains(derivation[1])
    let isArgon2 = derivation[0] == 4 && derivation[17] < 16 && derivation[19] < 32
    return (1...13).contains(cipher) && (isHashed || isArgon2)
  }
}
