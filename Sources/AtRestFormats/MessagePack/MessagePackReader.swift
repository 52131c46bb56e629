import AtRestModel
import AtRestSupport

/// A MessagePack map or array, or several in a row.
struct MessagePackReader: FormatReader {
  static let binary = MessagePackReader(isForText: false)
  /// A document of strings can pass for Latin-1 text, about which no guess is made.
  static let textLike = MessagePackReader(isForText: true)
  private static let format: StaticString = "msgpack"

  private let isForText: Bool

  let format = Format("MessagePack")
  var signature: Signature { isForText ? .firstByte(MessagePackShape.containerMarkers) : .guess }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    probe.isComplete && (!isForText || probe.bytes.looksLikeText) && MessagePackShape.isDocument(probe.bytes)
  }

  func read(_ bytes: Bytes, store: Store?, with traversal: Traversal) throws {
    guard try !cutsCompressedStream(bytes, traversal) else {
      return try traversal.decodeUnstructured(Value(bytes, .bytes), isText: false)
    }
    var reader = ByteReader(bytes)
    try value(&reader, traversal)
    var number = 1
    while !reader.isAtEnd {
      number += 1
      try traversal.at(.position(Self.format, "document", number)) { try value(&reader, traversal) }
    }
  }

  private func cutsCompressedStream(_ bytes: Bytes, _ traversal: Traversal) throws -> Bool {
    let streams = try EmbeddedStreams(in: bytes, traversal: traversal)
    var reader = ByteReader(bytes)
    while !streams.isEmpty, !reader.isAtEnd {
      let payload = try MessagePackToken(from: &reader).payload
      if payload.map(streams.areCut(around:)) ?? streams.areCut(at: reader.offset) { return true }
    }
    return false
  }

  private func value(_ reader: inout ByteReader, _ traversal: Traversal) throws {
    switch try MessagePackToken(from: &reader) {
    case .null, .bool: break
    case .integer(let number): try traversal.integer(number)
    case .largeInteger(let number): try traversal.integer(number)
    case .float(let number): try traversal.real(number)
    case .string(let bytes), .binary(let bytes), .ext(_, let bytes): try traversal.data(bytes)
    case .array(let count):
      for index in 0..<count { try traversal.at(.index(Self.format, index)) { try value(&reader, traversal) } }
    case .map(let count):
      for index in 0..<count { try pair(index, &reader, traversal) }
    }
  }

  private func pair(_ index: Int, _ reader: inout ByteReader, _ traversal: Traversal) throws {
    var afterKey = reader
    func named(_ name: Bytes) throws {
      reader = afterKey
      try traversal.entry(.key(Self.format, name)) { try value(&reader, traversal) }
    }
    switch try MessagePackToken(from: &afterKey) {
    case .string(let name) where name.looksLikeText: try named(name)
    case .integer(let number): try String(number).withBytes(named)
    default:
      try traversal.at(.position(Self.format, "key", index)) { try value(&reader, traversal) }
      try traversal.at(.position(Self.format, "value", index)) { try value(&reader, traversal) }
    }
  }
}

extension MessagePackToken {
  fileprivate var payload: Bytes? {
    switch self {
    case .string(let bytes), .binary(let bytes), .ext(_, let bytes): bytes
    default: nil
    }
  }
}
