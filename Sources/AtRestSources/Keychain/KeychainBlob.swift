import AtRestSupport

/// One encrypted item: version, key class, length of the wrapped key, that key, AES-GCM ciphertext and tag.
enum KeychainBlob {
  enum Unreadable: String, Error {
    case deviceBound = "are tied to the device"
    case accessControlled = "are under access control"
    case unknownVersion = "are in an unsupported format"
    case unknownWrapping = "have a key that the backup's keys do not open"
    case damaged = "are damaged"
    case repeated = "exceed the limit on repeated content"
  }

  private static let headerLength = 12
  private static let wrappedKeyLength = 40
  private static let tagLength = 16
  private static let fixedIVFlag: UInt32 = 1 << 31
  // GCM encrypts in counter mode from the block after its initial one, which for an empty IV is all zeros.
  private static let counterForEmptyIV = [UInt8](repeating: 0, count: 15) + [1]
  private static let counterForFixedIV: [UInt8] = [
    0x1E, 0xA0, 0x5C, 0xA9, 0x98, 0x2E, 0x87, 0xDC, 0xF1, 0x45, 0xE8, 0x24, 0, 0, 0, 2,
  ]

  static func item(in blob: Bytes, itemClass: String, classKey: (Int) -> [UInt8]?) throws(Unreadable) -> KeychainItem {
    guard blob.count >= headerLength else { throw .damaged }
    let version = blob.littleEndian(UInt32.self, at: 0)
    switch version & ~fixedIVFlag {
    case 2, 3: break
    case 4...6: throw .accessControlled
    default: throw .unknownVersion
    }
    // The higher bits count the generations of the class key.
    let keyClass = Int(blob[4] & 0x0F)
    let accessibility = KeychainItem.Accessibility(keyClass: keyClass)
    guard let wrappingKey = classKey(keyClass) else { throw accessibility == nil ? .unknownWrapping : .deviceBound }
    guard blob.littleEndian(UInt32.self, at: 8) == wrappedKeyLength else { throw .unknownWrapping }
    let start = headerLength + wrappedKeyLength
    guard blob.count >= start + tagLength else { throw .damaged }

    // The unwrapping proves the key, so the tag is not checked.
    let counter = version & fixedIVFlag == 0 ? counterForEmptyIV : counterForFixedIV
    guard let key = AES.unwrap(blob.slice(headerLength, start).array, with: wrappingKey),
      let cipher = AES(.ctr, key: key, iv: counter)
    else { throw accessibility?.isThisDeviceOnly == true ? .deviceBound : .unknownWrapping }
    let payload = cipher.transformed(blob.slice(start, blob.count - tagLength).array)
    guard let attributes = try? payload.withBytes(KeychainAttribute.all) else { throw .damaged }

    var item = KeychainItem(itemClass: itemClass, accessibility: accessibility)
    for attribute in attributes { attribute.apply(to: &item) }
    return item
  }
}
