import AtRestInput
import AtRestModel
import AtRestReading
import AtRestSupport

/// A key or passphrase to try on encrypted stores.
public struct DecryptionKey: Sendable, Hashable {
  let bytes: [UInt8]

  public init(bytes: [UInt8]) {
    self.bytes = bytes
  }

  public init(passphrase: String) {
    bytes = Array(passphrase.utf8)
  }

  /// Reads one key a line: text, `hex:…` or `base64:…`. A path of `-` is standard input.
  public static func read(fromFile path: String) throws -> [DecryptionKey] {
    let file = try UserFile(path: path)
    let text = try SavedText(file.bytes, name: file.name)
    let keys = try text.lines.filter { !$0.text.allSatisfy(\.isWhitespace) }.flatMap { line in
      let trimmed = line.text.withBytes(\.trimmed.string)
      guard let form = Form.allCases.first(where: { trimmed.lowercased().hasPrefix("\($0):") }) else {
        // Trying is harmless, so whatever else the line could mean is tried too.
        let unquoted =
          trimmed.count > 2 && trimmed.first == "\"" && trimmed.last == "\""
          ? String(trimmed.dropFirst().dropLast()) : trimmed
        return [line.text, trimmed, unquoted].map(DecryptionKey.init(passphrase:))
          + Form.allCases.compactMap { $0.decode(unquoted) }.filter { $0.bytes.count >= 16 && $0.bytes.count % 16 == 0 }
      }
      guard let key = form.decode(String(trimmed.drop { $0 != ":" }.dropFirst())) else {
        throw text.error(line: line.number, "what follows \(form): is not valid \(form)")
      }
      return [key]
    }
    guard !keys.isEmpty else { throw AuditError("\(file.name): the file holds no keys") }
    return keys.withoutRepeats
  }

  private enum Form: CaseIterable {
    case hex, base64

    func decode(_ text: String) -> DecryptionKey? {
      let digits = text.utf8.filter { !$0.isWhitespace && $0 != "=" }
      let isValid =
        self == .hex
        ? digits.allSatisfy(\.isHexDigit) && digits.count % 2 == 0
        : digits.allSatisfy(Base64.isDigit) && digits.count % 4 != 1
      guard isValid, !digits.isEmpty else { return nil }
      let buffer = ByteBuffer()
      digits.withBytes { self == .hex ? Hex.decode($0, into: buffer) : Base64.decode($0, into: buffer) }
      return withExtendedLifetime(buffer) { DecryptionKey(bytes: buffer.bytes.array) }
    }
  }
}

extension StoreLock {
  func key(among keys: [DecryptionKey]) -> StoreKey? {
    for candidate in keys { if let key = key(from: candidate.bytes) { return key } }
    return nil
  }

  /// The bytes as a raw key if that opens the store, or else as a passphrase if that is allowed and does.
  func key(from bytes: [UInt8], asPassphraseToo: Bool = true) -> StoreKey? {
    if keyLengths.contains(bytes.count), opens(.raw(bytes)) { return .raw(bytes) }
    return asPassphraseToo && opens(.passphrase(bytes)) ? .passphrase(bytes) : nil
  }
}
