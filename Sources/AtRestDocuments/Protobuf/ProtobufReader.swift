import AtRestModel
import AtRestReading
import AtRestSupport

/// Protocol Buffers without a schema: one message, or a stream of messages that each follow their length.
struct ProtobufReader: FormatReader {
  static let binary = ProtobufReader(isForText: false)
  /// A message that starts with a string in field 1 can pass for text, about which no guess is made.
  static let textLike = ProtobufReader(isForText: true)

  private let isForText: Bool

  let format = Format("protobuf")
  var signature: Signature { isForText ? .firstByte([0x0A]) : .guess }

  func mayKnowShortValue(startingWith byte: UInt8) -> Bool {
    // A field's tag, or a message's length in one byte or several.
    ProtobufField.WireType(rawValue: byte & 7) != nil || byte & 0x7F < Probe.longestShortValue
  }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    guard probe.isComplete else { return false }
    if isForText { return ProtobufShape(probe.bytes)?.outweighsText == true && probe.bytes.looksLikeText }
    return ProtobufShape.isMessage(probe.bytes) || ProtobufShape.isStream(probe.bytes)
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    let walker = try ProtobufWalker(root: bytes, sink: sink)
    try sink.within(.guess) {
      if isForText || ProtobufShape.isMessage(bytes) {
        if !walker.cutsCompressedStream(bytes) { return try walker.message(bytes) }
      } else if !walker.cutsCompressedStream(delimited: bytes) {
        return try walker.delimitedMessages(bytes)
      }
      try sink.salvage(Value(bytes, .bytes), isText: false)
    }
  }
}
