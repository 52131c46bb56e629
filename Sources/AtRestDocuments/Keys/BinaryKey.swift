import AtRestSupport

/// A private key in DER, or a PKCS#12 file that may hold one. It is known by its structure, not by its mathematics.
package enum BinaryKey {
  case key(Bytes, standard: StaticString)
  case cutShort
  /// Under a password. Of a PKCS#12 file it is then not known what it holds.
  case encrypted(what: String)

  /// The object identifiers below all start with this: 1.2.840.113549.1.
  private static let pkcs: [UInt8] = [0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 0x01]
  private static let passwordSchemes = [pkcs + [5], pkcs + [12, 1]]
  private static let contentTypes = pkcs + [7]
  private static let encryptedContent = [DERElement.objectID, 9] + contentTypes + [6]
  /// A plain key's bag, and a shrouded key's.
  private static let keyBags = [1, 2].map { [DERElement.objectID, 11] + pkcs + [12, 10, 1, $0] }

  /// Nil for anything else, such as a certificate or a public key.
  package init?(_ bytes: Bytes) {
    guard bytes[0] == DERElement.sequence, let root = DERElement(bytes) else { return nil }
    let isVersioned = root.content.starts(with: "\u{2}\u{1}")
    guard isVersioned || root.content[0] == DERElement.sequence else { return nil }
    let fields = root.children
    guard fields.count >= 2 else { return nil }
    if !isVersioned {
      guard Self.startsWithID(fields[0], among: Self.passwordSchemes), fields[1].tag == DERElement.octetString else {
        return nil
      }
      self = .encrypted(what: "a private key")
    } else if fields[0].content[0] == 3 {
      guard Self.startsWithID(fields[1], among: [Self.contentTypes]) else { return nil }
      self.init(pkcs12: root)
    } else {
      guard let standard = Self.standard(of: fields, isWhole: root.isWhole) else { return nil }
      self = root.isWhole ? .key(root.bytes, standard: standard) : .cutShort
    }
  }

  /// A key's bag is in clear even where the key in it is not, so no password is needed to see that it is there.
  private init?(pkcs12 root: DERElement) {
    func rest(after id: [UInt8]) -> Bytes? {
      id.withBytes { root.content.firstIndex(of: $0) }.map { root.content.from($0 + id.count) }
    }
    if let bag = Self.keyBags.lazy.compactMap(rest).first {
      let key = DERElement(bag)?.content ?? bag
      self = key.count >= 32 ? .key(key, standard: "PKCS#12") : .cutShort
    } else if rest(after: Self.encryptedContent) != nil {
      self = .encrypted(what: "a PKCS#12 file, which may hold a private key,")
    } else if root.isWhole {
      return nil
    } else {
      self = .cutShort
    }
  }

  /// The first field is the version.
  private static func standard(of fields: [DERElement], isWhole: Bool) -> StaticString? {
    let version = fields[0].content[0]
    guard version <= 1 else { return nil }
    switch fields[1].tag {
    case DERElement.integer:
      guard (64...2049).contains(fields[1].length), fields.prefix(9).allSatisfy({ $0.tag == DERElement.integer })
      else { return nil }
      if fields.count >= 9 || !isWhole { return "PKCS#1" }
      return fields.count == 6 ? "DSA" : nil
    case DERElement.octetString:
      // The curve and the public key are optional.
      let hasOnlyOptions = fields.dropFirst(2).allSatisfy { $0.tag == 0xA0 || $0.tag == 0xA1 }
      let hasCurveSize = [24, 28, 31, 32, 47, 48, 64, 65, 66].contains(fields[1].length)
      return version == 1 && hasCurveSize && hasOnlyOptions ? "SEC1" : nil
    case DERElement.sequence:
      guard fields.count >= 3, fields[1].content[0] == DERElement.objectID else { return nil }
      return fields[2].tag == DERElement.octetString && fields[2].length >= 24 ? "PKCS#8" : nil
    default:
      return nil
    }
  }

  private static func startsWithID(_ element: DERElement, among prefixes: [[UInt8]]) -> Bool {
    guard element.tag == DERElement.sequence, let id = DERElement(element.content), id.tag == DERElement.objectID else {
      return false
    }
    return prefixes.contains { id.content.starts(with: $0) }
  }
}
