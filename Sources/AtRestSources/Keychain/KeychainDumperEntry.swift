import AtRestInput
import AtRestSupport

/// The lines below one of keychain-dumper's titles. Values are not escaped, so any of them may run over several lines.
struct KeychainDumperEntry {
  enum Label: Equatable {
    case field(String)
    case data, hexData, group, accessibility, accessControl, synchronizable
    /// A size, a flag or a digest.
    case detail
  }

  private static let labels: [String: Label] = [
    "Service": .field("service"), "Server": .field("server"), "Account": .field("account"), "Label": .field("label"),
    "Description": .field("description"), "Comment": .field("comment"), "Generic Field": .field("generic"),
    "Summary": .field("summary"), "Application Label": .field("application label"), "Application Tag": .field("tag"),
    "Keychain Data": .data, "Keychain Data (Hex)": .hexData, "Entitlement Group": .group,
    "Accessible Attribute": .accessibility, "SecAccessControl flag": .accessControl, "Synchronizable": .synchronizable,
    "Serial Number": .detail, "Subject Key ID": .detail, "Subject Key Hash": .detail, "Key Class": .detail,
    "Key Size": .detail, "Effective Key Size": .detail, "Permanent Key": .detail, "For Encryption": .detail,
    "For Decryption": .detail, "For Key Derivation": .detail, "For Signatures": .detail,
    "For Signature Verification": .detail, "For Key Wrapping": .detail, "For Key Unwrapping": .detail,
  ]

  private(set) var item: KeychainItem
  /// Why some of the item is missing from the output.
  private(set) var losses: Set<String> = []
  /// The lines that are in none of the item's fields.
  private(set) var otherLines: [Bytes] = []

  static func label(of line: Bytes) -> Label? {
    line.upTo(32).firstIndex(of: UInt8(ascii: ":")).flatMap { labels[line.upTo($0).string] }
  }

  /// `isLast` says that no item follows.
  init(_ lines: [Bytes], itemClass: String, isLast: Bool) throws(BrokenItem) {
    item = KeychainItem(itemClass: itemClass)
    item.showsAccessControl = itemClass != "generic password"
    var starts: [(index: Int, label: Label)] = []
    for (index, line) in lines.enumerated() {
      guard let label = Self.label(of: line) else { continue }
      starts.append((index, label))
      if label == .data || label == .hexData { break }
    }
    guard let first = starts.first, let last = starts.last else {
      throw BrokenItem(cause: "it has a title but no attributes")
    }
    if itemClass.hasSuffix("password"), last.label != .data, last.label != .hexData {
      losses.insert("end before their data")
    }

    var unlabelled = Array(lines[..<first.index])
    for (start, end) in zip(starts, starts.dropFirst().map(\.index) + [lines.count]) {
      let line = lines[start.index]
      let colon = line.firstIndex(of: UInt8(ascii: ":")) ?? 0
      let value = line.from(colon + (line[colon + 1] == " " ? 2 : 1))
      var rest = lines[(start.index + 1)..<end].filter { !KeychainDumperOutput.isNotice($0) }
      otherLines += lines[(start.index + 1)..<end].filter(KeychainDumperOutput.isNotice)
      switch start.label {
      case .field(let name):
        let text = Self.joined([value] + rest)
        item.add(name, text.withBytes { describedData($0) } ?? text)
        rest = []
      case .data:
        // The tool ends an item with an empty line. What follows the last one may be any other output, and taking that
        // for a keychain item would make a leak look harmless.
        let end = isLast ? rest.firstIndex(where: \.isEmpty) ?? rest.count : rest.count
        item.add("data", Self.joined([value] + rest[..<end]))
        otherLines += rest[end...]
        rest = []
      case .hexData:
        let wrapped = rest.prefix { !$0.isEmpty && $0.trimmed.allSatisfy(\.isHexDigit) }
        guard let data = Self.joined([value.trimmed] + wrapped).withBytes(\.decodedHexDigits) else {
          throw BrokenItem(cause: "its data is not hexadecimal")
        }
        item.add("data", data)
        rest.removeFirst(wrapped.count)
      default:
        set(start.label, to: value.trimmed)
        otherLines.append(line)
      }
      unlabelled += rest
    }
    // Keys and certificates are printed as PEM, without a label.
    let text = Self.joined(Array(unlabelled.drop(while: \.isEmpty)))
    item.add(text.starts(with: "-----BEGIN".utf8) ? "data" : "other text", text)
  }

  private mutating func set(_ label: Label, to value: Bytes) {
    guard !value.isEmpty, !value.equals("(null)") else { return }
    switch label {
    case .group: item.accessGroup = value.string
    case .accessibility:
      item.accessibility = .init(spelled: value.upTo(value.skip(from: 0, while: \.isLetter)).string)
    case .accessControl: item.accessControl = value.string
    case .synchronizable: item.isSynchronizable = ["1", "true", "yes"].contains(value.string.lowercased())
    default: break
    }
  }

  /// The bytes of an `NSData` description: `<68690a>`, or from iOS 13 `{length = 3, bytes = 0x68690a}`.
  private mutating func describedData(_ text: Bytes) -> [UInt8]? {
    let inner = text.slice(1, text.count - 1)
    if text[0] == "<", text[text.count - 1] == ">" { return inner.decodedHexDigits }
    guard text.starts(with: "{length = "), text[text.count - 1] == "}",
      let start = inner.firstIndex(of: Bytes("0x"))
    else { return nil }
    guard let gap = inner.firstIndex(of: Bytes("...")) else { return inner.from(start).decodedHexDigits }
    guard let head = inner.slice(start, gap).decodedHexDigits, let tail = inner.from(gap + 3).decodedHexDigits else {
      return nil
    }
    losses.insert("have an attribute that keychain-dumper shortened")
    return head + Array("...".utf8) + tail
  }

  /// Without the empty lines at the end, and empty for a missing value.
  private static func joined(_ lines: [Bytes]) -> [UInt8] {
    let end = lines.lastIndex { !$0.isEmpty }.map { $0 + 1 } ?? 0
    let text = Array(lines[..<end].map(\.array).joined(separator: [UInt8(ascii: "\n")]))
    return text.elementsEqual("(null)".utf8) ? [] : text
  }
}
