import CCrypto

/// AES from libcrypto, without padding. One instance serves one thread.
package final class AES {
  package enum Mode: String, Sendable {
    case cbc, ctr, cfb, ecb
    /// RFC 3394.
    case wrap
  }

  package static let blockSize = 16
  package static let keyLengths: Set = [16, 24, 32]

  private let context = EVP_CIPHER_CTX_new()
  private let keyLength: Int
  /// What the mode transforms at a time.
  private let unit: Int

  /// Nil unless the key has 16, 24 or 32 bytes. Encrypting is there for building test files.
  package init?(_ mode: Mode, key: [UInt8], iv: [UInt8] = [], encrypting: Bool = false) {
    keyLength = key.count
    unit = mode == .cbc || mode == .ecb ? Self.blockSize : 1
    EVP_CIPHER_CTX_set_flags(context, EVP_CIPHER_CTX_FLAG_WRAP_ALLOW)
    guard let cipher = Algorithms.aes(mode.rawValue, keyLength: key.count),
      EVP_CipherInit_ex(context, cipher, nil, key, nil, encrypting ? 1 : 0) == 1
    else { return nil }
    EVP_CIPHER_CTX_set_padding(context, 0)
    if mode != .wrap { iv.withBytes(restart) }
  }

  deinit { EVP_CIPHER_CTX_free(context) }

  /// Changes to another key of the same length, which costs a fraction of a new instance.
  package func rekey(_ key: Bytes) {
    precondition(key.count == keyLength)
    EVP_CipherInit_ex(context, nil, nil, key.pointer, nil, -1)
  }

  /// Starts a new message under the same key. A short IV is filled with zeros.
  package func restart(iv: Bytes) {
    EVP_CipherInit_ex(context, nil, nil, nil, (0..<Self.blockSize).map { iv[$0] }, -1)
  }

  /// Transforms the next bytes in place. For CBC and ECB, bytes after the last whole block are left as they are.
  package func transform(_ data: MutableBytes) {
    var rest = data.upTo(data.count / unit * unit)
    while rest.count > 0 {
      let length = min(rest.count, 1 << 30)
      var written: Int32 = 0
      EVP_CipherUpdate(context, rest.pointer, &written, rest.pointer, Int32(length))
      rest = rest.from(length)
    }
  }

  package func transformed(_ data: [UInt8]) -> [UInt8] {
    let buffer = data.withBytes(ByteBuffer.init)
    transform(buffer.mutableBytes)
    return buffer.array
  }

  /// Unwraps a key. Nil if the integrity check fails, which means that `key` is the wrong one.
  package static func unwrap(_ wrapped: [UInt8], with key: [UInt8]) -> [UInt8]? {
    AES(.wrap, key: key)?.wrapping(wrapped)
  }

  package static func wrap(_ plain: [UInt8], with key: [UInt8]) -> [UInt8]? {
    AES(.wrap, key: key, encrypting: true)?.wrapping(plain)
  }

  private func wrapping(_ data: [UInt8]) -> [UInt8]? {
    guard (16...1024).contains(data.count) else { return nil }
    var (output, length) = ([UInt8](repeating: 0, count: data.count + 16), Int32(0))
    guard EVP_CipherUpdate(context, &output, &length, data, Int32(data.count)) == 1, length > 0 else { return nil }
    return Array(output.prefix(Int(length)))
  }
}

extension Bytes {
  /// How many bytes of PKCS#7 padding these end in, or nil if the padding is not valid.
  package var pkcs7PaddingLength: Int? {
    let length = Int(self[count - 1])
    return (1...AES.blockSize).contains(length) && length <= count && from(count - length).allSatisfy { $0 == length }
      ? length : nil
  }
}
