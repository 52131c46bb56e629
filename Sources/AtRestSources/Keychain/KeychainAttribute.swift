import AtRestDocuments
import AtRestReading
import AtRestSupport

/// One entry of the dictionary inside a decrypted blob.
struct KeychainAttribute {
  private enum Value {
    case bytes([UInt8])
    /// A boolean or a number, of which only flags matter.
    case flag(Bool)
  }

  private enum Tag {
    static let boolean: UInt8 = 0x01
    static let integer: UInt8 = 0x02
    static let null: UInt8 = 0x05
    static let string: UInt8 = 0x0C
    static let time: UInt8 = 0x18
    static let sequence: UInt8 = 0x30
    static let set: UInt8 = 0x31
  }

  private static let fieldNames = [
    "v_Data": "data", "acct": "account", "svce": "service", "srvr": "server", "labl": "label", "gena": "generic",
    "icmt": "comment", "desc": "description", "atag": "tag", "klbl": "application label", "alis": "alias",
    "crtr": "creator", "sdmn": "security domain", "ptcl": "protocol", "atyp": "authentication type",
    "subj": "subject", "issr": "issuer",
  ]
  /// Dates, digests and identifiers that the system fills in.
  private static let bookkeeping: Set = ["cdat", "mdat", "sha1", "musr", "UUID", "persistref", "slnr", "skid", "pkhh"]

  private let key: String
  private let value: Value

  /// The payload is DER, or in old blobs a binary plist.
  static func all(in payload: Bytes) throws -> [KeychainAttribute] {
    try payload.starts(with: "bplist") ? all(inPlist: payload) : all(inDER: payload)
  }

  func apply(to item: inout KeychainItem) {
    switch (key, value) {
    case ("tomb", .flag(let isSet)): item.isDeleted = isSet
    case ("sync", .flag(let isSet)): item.isSynchronizable = isSet
    case ("agrp", .bytes(let group)): item.accessGroup = String(decoding: group, as: UTF8.self)
    case ("pdmn", .bytes(let code)):
      item.accessibility = .init(spelled: String(decoding: code, as: UTF8.self)) ?? item.accessibility
    case ("accc", .bytes(let control)):
      // Without the key `acl`, this DER dictionary only repeats the accessibility.
      if control.withBytes({ $0.firstIndex(of: Bytes("\u{C}\u{3}acl")) }) != nil { item.accessControl = "constrained" }
    case (_, .bytes(let bytes)) where !Self.bookkeeping.contains(key): item.add(Self.fieldNames[key] ?? key, bytes)
    default: break
    }
  }

  /// A nested array or dictionary is kept whole: its strings can be searched as they lie, and nothing recurses.
  private static func all(inDER payload: Bytes) throws -> [KeychainAttribute] {
    var outer = ByteReader(payload)
    var entries = ByteReader(try content(of: Tag.set, from: &outer))
    var attributes: [KeychainAttribute] = []
    while !entries.isAtEnd {
      var entry = ByteReader(try content(of: Tag.sequence, from: &entries))
      let key = try content(of: Tag.string, from: &entry).string
      let (tag, content) = try element(from: &entry)
      switch tag {
      case Tag.null, Tag.time: break
      case Tag.boolean, Tag.integer: attributes.append(Self(key: key, value: .flag(content.contains { $0 != 0 })))
      default: attributes.append(Self(key: key, value: .bytes(content.array)))
      }
    }
    return attributes
  }

  private static func element(from reader: inout ByteReader) throws -> (tag: UInt8, content: Bytes) {
    let (tag, length) = (try reader.byte(), try reader.byte())
    if length < 0x80 { return (tag, try reader.take(length)) }
    guard (0x81...0x88).contains(length) else { throw ReadError.damaged("a DER length that is not valid") }
    return (tag, try reader.take(reader.bigEndian(width: Int(length & 0x7F))))
  }

  private static func content(of expected: UInt8, from reader: inout ByteReader) throws -> Bytes {
    let (tag, content) = try element(from: &reader)
    guard tag == expected else { throw ReadError.damaged("an unexpected DER tag") }
    return content
  }

  private static func all(inPlist payload: Bytes) throws -> [KeychainAttribute] {
    try PropertyList(payload).withRoot { root in
      guard root.kind == .dictionary else { throw ReadError.damaged("the attributes are no dictionary") }
      var attributes: [KeychainAttribute] = []
      // Entries can share one large value.
      var allowance = 16 * payload.count
      for (name, node) in root.entries {
        guard let key = name.string, node.kind != .invalid, allowance > 0 else {
          throw ReadError.damaged("an attribute that is not valid")
        }
        let bytes = node.data?.array ?? node.string.map { Array($0.utf8) } ?? (node.count > 0 ? payload.array : [])
        allowance -= key.utf8.count + bytes.count
        let flag = node.bool ?? node.integer.map { $0 != 0 }
        attributes.append(Self(key: key, value: flag.map(Value.flag) ?? .bytes(bytes)))
      }
      return attributes
    }
  }
}
