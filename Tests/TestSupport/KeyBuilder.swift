import AtRestSupport

/// Writes the structures of keys and certificates in DER, with noise for their numbers.
package enum KeyBuilder {
  private static let pkcs: [UInt8] = [0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 0x01]
  private static let rsa = sequence(id([1, 1]), [5, 0])
  private static let curve: [UInt8] = [6, 8, 0x2A, 0x86, 0x48, 0xCE, 0x3D, 3, 1, 7]

  package static let pkcs1 = sequence(
    version(0), number(257), number(3), number(256), number(129), number(128), number(127), number(126), number(125))
  package static let sec1 = sequence(version(1), element(4, noise(32)), element(0xA0, curve))
  package static let pkcs8 = sequence(version(0), rsa, element(4, pkcs1))
  /// One line in PEM.
  package static let ed25519 = sequence(
    version(0), sequence([6, 3, 0x2B, 0x65, 0x70]), element(4, element(4, noise(32))))
  package static let encryptedPKCS8 = sequence(sequence(id([5, 13]), sequence(noise(60))), element(4, noise(144)))

  package static let publicKey = sequence(rsa, element(3, [0] + sequence(number(257), number(3))))
  package static let certificate = sequence(
    sequence(element(0xA0, version(2)), number(8), rsa, publicKey), rsa, element(3, noise(257)))

  package static let keyBag = content(
    1, element(4, sequence(sequence(id([12, 10, 1, 2]), element(0xA0, encryptedPKCS8)))))
  package static let certificateBag = content(1, element(4, sequence(sequence(id([12, 10, 1, 3]), certificate))))
  package static let encryptedBag = content(6, sequence(version(0), noise(200)))

  package static func pkcs12(_ bags: [UInt8]...) -> [UInt8] {
    sequence(version(3), content(1, element(4, sequence(bags.flatMap { $0 }))))
  }

  package static func pem(_ der: [UInt8], label: String, lineEnd: String = "\n") -> String {
    let digits = Array(der.base64)
    let lines = stride(from: 0, to: digits.count, by: 64).map { String(digits[$0...].prefix(64)) }
    return (["-----BEGIN \(label)-----"] + lines + ["-----END \(label)-----", ""]).joined(separator: lineEnd)
  }

  private static func element(_ tag: UInt8, _ content: [UInt8]) -> [UInt8] {
    let length = content.count < 0x80 ? [UInt8(content.count)] : [0x82] + UInt16(content.count).bigEndianBytes
    return [tag] + length + content
  }

  private static func sequence(_ parts: [UInt8]...) -> [UInt8] { element(0x30, parts.flatMap { $0 }) }
  private static func content(_ type: UInt8, _ body: [UInt8]) -> [UInt8] {
    sequence(id([7, type]), element(0xA0, body))
  }
  private static func id(_ suffix: [UInt8]) -> [UInt8] { element(6, pkcs + suffix) }
  private static func version(_ number: UInt8) -> [UInt8] { element(2, [number]) }
  private static func number(_ length: Int) -> [UInt8] { element(2, noise(length)) }

  private static func noise(_ length: Int) -> [UInt8] {
    var random = SeededRandom(seed: UInt64(length))
    return random.bytes(length)
  }
}
