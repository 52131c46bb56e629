import AtRestModel
import AtRestReading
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

  func mayKnowShortValue(startingWith byte: UInt8) -> Bool { MessagePackShape.startsContainer(byte) }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    probe.isComplete && (!isForText || probe.bytes.looksLikeText) && MessagePackShape.isDocument(probe.bytes)
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    guard try !cutsCompressedStream(bytes, sink) else {
      return try sink.salvage(Value(bytes, .bytes), isText: false)
    }
    var reader = ByteReader(bytes)
    try value(&reader, sink)
    var number = 1
    while !reader.isAtEnd {
      number += 1
      try sink.at(.position(Self.format, "document", number)) { try value(&reader, sink) }
    }
  }

  private func cutsCompressedStream(_ bytes: Bytes, _ sink: ValueSink) throws -> Bool {
    let streams = try EmbeddedStreams(in: bytes, sink: sink)
    var reader = ByteReader(bytes)
    while !streams.isEmpty, !reader.isAtEnd {
      let payload = try MessagePackToken(from: &reader).payload
      if payload.map(streams.areCut(around:)) ?? streams.areCut(at: reader.offset) { return true }
    }
    return false
  }

  private func value(_ reader: inout ByteReader, _ sink: ValueSink) throws {
    switch try MessagePackToken(from: &reader) {
    case .null, .bool: break
    case .integer(let number): try sink.integer(number)
    case .largeInteger(let number): try sink.integer(number)
    case .float(let number): try sink.real(number)
    case .string(let bytes), .binary(let bytes), .ext(_, let bytes): try sink.data(bytes)
    case .array(let count):
      for index in 0..<count { try sink.at(.index(Self.format, index)) { try value(&reader, sink) } }
    case .map(let count):
      for index in 0..<count { try pair(index, &reader, sink) }
    }
  }

  private func pair(_ index: Int, _ reader: inout ByteReader, _ sink: ValueSink) throws {
    var afterKey = reader
    func named(_ name: Bytes) throws {
      reader = afterKey
      try sink.entry(.key(Self.format, name)) { try value(&reader, sink) }
    }
    switch try MessagePackToken(from: &afterKey) {
    case .string(let name) where name.looksLikeText: try named(name)
    case .integer(let number): try String(number).withBytes(named)
    default:
      try sink.at(.position(Self.format, "key", index)) { try value(&reader, sink) }
      try sink.at(.position(Self.format, "value", index)) { try value(&reader, sink) }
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
