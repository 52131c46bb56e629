import AtRestReading
import AtRestSupport

/// The class keys of an encrypted backup, wrapped under its password.
struct Keybag: Hashable {
  private struct WrappedKey: Hashable {
    var number = 0
    var wrapping = 0
    var key: [UInt8] = []

    var needsDevice: Bool { wrapping & 1 != 0 }
    var needsPassword: Bool { wrapping & 2 != 0 }
  }

  /// Twice the usual counts and more, so that a forged keybag cannot make a run endless.
  private static let mostIterations = (sha256: 20_000_000, sha1: 1_000_000)

  private var header: [String: [UInt8]] = [:]
  private var keys: [WrappedKey] = []

  init(_ bytes: Bytes) throws {
    var reader = ByteReader(bytes)
    while reader.remaining >= 8 {
      let tag = try reader.take(4).string
      let value = try reader.take(reader.bigEndian(UInt32.self)).array
      // Every UUID but the keybag's own starts a class.
      if tag == "UUID" && header[tag] != nil { keys.append(WrappedKey()) }
      guard let last = keys.indices.last, !tag.hasPrefix("DP") else {
        header[tag] = value
        continue
      }
      if tag == "CLAS" { keys[last].number = Self.number(value) }
      if tag == "WRAP" { keys[last].wrapping = Self.number(value) }
      if tag == "WPKY" { keys[last].key = value }
    }
    guard header["SALT"] != nil, keys.contains(where: \.needsPassword) else {
      throw ReadError.damaged("the keybag has no keys that a password opens")
    }
    guard (1...Self.mostIterations.sha1).contains(Self.number(header["ITER"])),
      header["DPSL"] == nil || (1...Self.mostIterations.sha256).contains(Self.number(header["DPIC"]))
    else { throw ReadError.damaged("the keybag asks for an implausible number of iterations") }
  }

  private static func number(_ value: [UInt8]?) -> Int {
    value?.withBytes { Int($0.bigEndian(UInt32.self, at: 0)) } ?? 0
  }

  /// Nil if the password is wrong. It takes several seconds, by design.
  func unlock(with password: String) -> ClassKeys? {
    var secret = Array(password.utf8)
    if let salt = header["DPSL"] {
      secret = Digest.sha256.deriveKey(from: secret, salt: salt, iterations: Self.number(header["DPIC"]))
    }
    let master = Digest.sha1.deriveKey(
      from: secret, salt: header["SALT"] ?? [], iterations: Self.number(header["ITER"]))
    let unwrapped = keys.filter { $0.needsPassword && !$0.needsDevice }.compactMap { wrapped in
      AES.unwrap(wrapped.key, with: master).map { (wrapped.number, $0) }
    }
    return unwrapped.isEmpty ? nil : ClassKeys(byNumber: Dictionary(unwrapped) { first, _ in first })
  }
}

/// The class keys that the password opens. Those tied to the device are absent.
struct ClassKeys: Sendable {
  let byNumber: [Int: [UInt8]]

  /// Unwraps a `ManifestKey` or an `EncryptionKey`: a class number and a wrapped key.
  func fileKey(from record: [UInt8]) -> [UInt8]? {
    let number = record.withBytes { Int($0.littleEndian(UInt32.self, at: 0)) }
    return byNumber[number].flatMap { AES.unwrap(Array(record.dropFirst(4)), with: $0) }
  }
}
