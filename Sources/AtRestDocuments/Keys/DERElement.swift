import AtRestSupport

/// One element of ASN.1's binary encoding, which may be cut short.
struct DERElement {
  static let integer: UInt8 = 0x02
  static let octetString: UInt8 = 0x04
  static let objectID: UInt8 = 0x06
  static let sequence: UInt8 = 0x30

  /// A key has no more fields than this.
  private static let mostChildren = 12

  let tag: UInt8
  /// With its tag and length.
  let bytes: Bytes
  let content: Bytes
  /// As its header states it.
  let length: Int

  /// The element that the bytes start with. One of indefinite length, as PKCS#12 allows, takes all of them.
  init?(_ bytes: Bytes) {
    let lengthBytes = bytes[1] >= 0x80 ? Int(bytes[1] & 0x7F) : 0
    let start = 2 + lengthBytes
    guard lengthBytes <= 4, start <= bytes.count else { return nil }
    switch bytes[1] {
    case ..<0x80: length = Int(bytes[1])
    case 0x80: length = bytes.count - start
    default: length = bytes.slice(2, start).reduce(0) { $0 << 8 | Int($1) }
    }
    tag = bytes[0]
    self.bytes = bytes.upTo(start + length)
    content = self.bytes.from(start)
  }

  var isWhole: Bool { content.count == length }

  var children: [DERElement] {
    var children: [DERElement] = []
    var rest = content
    while children.count < Self.mostChildren, let child = DERElement(rest) {
      children.append(child)
      rest = rest.from(child.bytes.count)
    }
    return children
  }
}
