import AtRestSupport

/// Names certificates, keys and their kin, in DER or PEM.
package enum KeyFileKind {
  private static let bitString: UInt8 = 0x03
  /// 1.2.840.113549.1.7.2.
  private static let signedData: [UInt8] = [0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 0x01, 0x07, 0x02]
  private static let namesByLabel = [
    ("ENCRYPTED PRIVATE KEY", "encrypted private key"), ("PRIVATE KEY", "private key"),
    ("CERTIFICATE REQUEST", "certificate request"), ("CERTIFICATE", "X.509 certificate"), ("PUBLIC KEY", "public key"),
  ]

  /// `start` is the file, or its first few thousand bytes.
  package static func name(of start: Bytes) -> String? { pem(start) ?? der(start) }

  /// A file of several blocks goes by the most secret.
  private static func pem(_ text: Bytes) -> String? {
    let leads: [StaticString] = ["-----BEGIN ", "Bag Attributes", "Certificate:", "subject=", "#"]
    guard leads.contains(where: text.trimmed.starts(with:)) else { return nil }
    let headers = text.lines.filter { $0.starts(with: "-----BEGIN ") }.map(\.string)
    return namesByLabel.first { label, _ in headers.contains { $0.contains(label) } }.map { "\($0.1) (PEM)" }
  }

  private static func der(_ bytes: Bytes) -> String? {
    guard let root = DERElement(bytes), root.tag == DERElement.sequence else { return nil }
    let fields = root.children
    let tags = fields.map(\.tag)
    if tags.starts(with: [DERElement.integer, DERElement.sequence]), fields[0].content.array == [3],
      fields[1].content[0] == DERElement.objectID
    {
      return "PKCS#12"
    }
    switch BinaryKey(bytes) {
    case .key, .cutShort: return "private key (DER)"
    case .encrypted: return "encrypted private key (DER)"
    case nil: break
    }
    if tags.first == DERElement.objectID, fields[0].content.array == signedData {
      return bytes.has(anyOf: ["<key>TeamIdentifier</key>", "<key>Entitlements</key>", "<key>AppIDName</key>"])
        ? "provisioning profile" : "PKCS#7"
    }
    guard root.isWhole, fields.allSatisfy(\.isWhole) else { return nil }
    switch tags {
    case [DERElement.sequence, DERElement.sequence, bitString]:
      return signed(fields[0].children.map(\.tag))
    case [DERElement.sequence, bitString]:
      return fields[0].content[0] == DERElement.objectID ? "public key (DER)" : nil
    case [DERElement.integer, DERElement.integer]:
      // An RSA modulus and its exponent.
      return fields[0].length >= 64 && fields[1].length <= 8 ? "public key (DER)" : nil
    default:
      return nil
    }
  }

  /// By the fields of what is signed. A certificate's serial number is followed by five sequences.
  private static func signed(_ tags: [UInt8]) -> String? {
    let sequences = tags.drop { $0 != DERElement.integer }.dropFirst().prefix { $0 == DERElement.sequence }
    if sequences.count >= 5 { return "X.509 certificate (DER)" }
    return sequences.count == 2 && tags.last == 0xA0 ? "certificate request (DER)" : nil
  }
}
