import AtRestInput
import AtRestModel
import AtRestReading
import AtRestSupport
import Foundation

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
    let file = try UserFile(path: path).text()
    let keys = try file.nonBlankLines.flatMap { line in
      let trimmed = line.text.trimmingCharacters(in: .whitespaces)
      guard let form = Form.allCases.first(where: { trimmed.lowercased().hasPrefix("\($0):") }) else {
        return possibleKeys(in: line.text)
      }
      guard let bytes = form.decode(String(trimmed.dropFirst("\(form):".count))), !bytes.isEmpty else {
        throw file.error(line: line.number, "what follows \(form): is not valid \(form)")
      }
      return [DecryptionKey(bytes: bytes)]
    }
    guard !keys.isEmpty else { throw AuditError("\(file.name): the file holds no keys") }
    return keys.withoutRepeats
  }

  /// Trying is harmless, so whatever a line without a prefix could mean is tried.
  private static func possibleKeys(in line: String) -> [DecryptionKey] {
    let trimmed = line.trimmingCharacters(in: .whitespaces)
    let unquoted = trimmed.wholeMatch(of: /"(.+)"/).map { String($0.1) } ?? trimmed
    let decoded = Form.allCases.compactMap { $0.decode(unquoted) }.filter { !$0.isEmpty && $0.count.isMultiple(of: 16) }
    return [line, trimmed, unquoted].map(DecryptionKey.init(passphrase:)) + decoded.map(DecryptionKey.init(bytes:))
  }

  private enum Form: CaseIterable {
    case hex, base64

    func decode(_ text: String) -> [UInt8]? {
      switch self {
      case .hex:
        return text.withBytes(\.trimmed.decodedHexDigits)
      case .base64:
        // Apps often keep a key in the URL-safe alphabet and without padding, and Foundation takes neither.
        let digits = text.filter { !$0.isWhitespace && $0 != "=" }.replacing("-", with: "+").replacing("_", with: "/")
        let padding = String(repeating: "=", count: (4 - digits.count % 4) % 4)
        return Data(base64Encoded: digits + padding).map(Array.init)
      }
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
