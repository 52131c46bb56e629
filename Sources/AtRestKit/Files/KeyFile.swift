import AtRestInput
import AtRestModel
import AtRestSupport
import Foundation

/// A key or passphrase to try on encrypted stores and values.
public struct DecryptionKey: Sendable, Hashable {
  let bytes: [UInt8]
  /// The file and the line that it was read from.
  private(set) var origin: String?

  public init(bytes: [UInt8]) {
    self.bytes = bytes
  }

  public init(passphrase: String) {
    bytes = Array(passphrase.utf8)
  }

  public static func == (left: Self, right: Self) -> Bool { left.bytes == right.bytes }
  public func hash(into hasher: inout Hasher) { hasher.combine(bytes) }

  /// Reads one key a line: text, `hex:…` or `base64:…`. A path of `-` is standard input.
  public static func read(fromFile path: String) throws -> [DecryptionKey] {
    let file = try UserFile(path: path).text()
    let keys = try file.nonBlankLines.flatMap { line in
      let trimmed = line.text.trimmingCharacters(in: .whitespaces)
      var keys = possibleKeys(in: line.text)
      if let form = Form.allCases.first(where: { trimmed.lowercased().hasPrefix("\($0):") }) {
        guard let bytes = form.decode(String(trimmed.dropFirst("\(form):".count))), !bytes.isEmpty else {
          throw file.error(line: line.number, "what follows \(form): is not valid \(form)")
        }
        keys = [DecryptionKey(bytes: bytes)]
      }
      for index in keys.indices { keys[index].origin = "\(file.name), line \(line.number)" }
      return keys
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

extension [DecryptionKey] {
  /// One for each line of a file, or each other key, that gave none of these keys in any form.
  func warnings(forNoneOf proved: Set<[UInt8]>) -> [String] {
    let forms = KeyForms(lengths: Set(proved.map(\.count)))
    func isProved(_ key: DecryptionKey) -> Bool {
      var isProved = proved.contains(key.bytes)
      forms.forEachKey(of: KeyCandidate(bytes: key.bytes)) { form, _ in
        isProved = isProved || proved.contains(form.array)
      }
      return isProved
    }
    let named = zip(1..., self).map { (name: $1.origin ?? "key number \($0)", key: $1) }
    return named.grouped(by: \.name).filter { !$0.contains { isProved($0.key) } }
      .map { "\($0[0].name): this key opened nothing" }
  }
}
