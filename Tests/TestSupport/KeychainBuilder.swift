import AtRestSupport

/// A version 3 blob of a keychain backup. The keys are those of the payload: `v_Data`, `agrp`, `pdmn` and so on.
///
/// `tomb` and `sync` are written as integers, `v_Data` as data and the rest as strings.
package func keychainBlob(keyClass: Int, classKey: [UInt8], fields: [String: String]) -> [UInt8] {
  let entries = fields.sorted { $0.key < $1.key }.flatMap { key, text in
    let isFlag = key == "tomb" || key == "sync"
    let value = isFlag ? derElement(0x02, [text == "0" ? 0 : 1]) : derElement(key == "v_Data" ? 0x04 : 0x0C, text.bytes)
    return derElement(0x30, derElement(0x0C, key.bytes) + value)
  }
  return keychainBlob(keyClass: keyClass, classKey: classKey, payload: derElement(0x31, entries))
}

/// A blob around any payload. Its tag is zeros, which a reader that relies on the key wrapping accepts.
package func keychainBlob(
  version: UInt32 = 3, keyClass: Int, classKey: [UInt8], payload: [UInt8],
  counter: [UInt8] = [UInt8](repeating: 0, count: 15) + [1]
) -> [UInt8] {
  let key = payload.withBytes(Digest.sha256.hash)
  guard let wrapped = AES.wrap(key, with: classKey), let cipher = AES(.ctr, key: key, iv: counter, encrypting: true)
  else { preconditionFailure("a class key has 32 bytes") }
  let header = [version, UInt32(keyClass), UInt32(wrapped.count)].flatMap(\.littleEndianBytes)
  return header + wrapped + cipher.transformed(payload) + [UInt8](repeating: 0, count: 16)
}

package func derElement(_ tag: UInt8, _ content: [UInt8]) -> [UInt8] {
  guard content.count >= 0x80 else { return [tag, UInt8(content.count)] + content }
  let length = Array(content.count.bigEndianBytes.drop { $0 == 0 })
  return [tag, 0x80 | UInt8(length.count)] + length + content
}
