import AtRestReading
import AtRestSupport

/// Hands over the fields of a message by number, and tells nested messages from strings and bytes.
package struct ProtobufWalker {
  private static let format: StaticString = "protobuf"
  /// Longer raw deflate has no real chance of parsing as a message.
  private static let longestAmbiguousPayload = 256
  private static let commonNames = (0..<64).map { Array("field \($0)".utf8) }

  package unowned(unsafe) let sink: ValueSink
  private let streams: EmbeddedStreams

  /// Every message that is walked must be a slice of `root`.
  package init(root: Bytes, sink: ValueSink) throws {
    self.sink = sink
    streams = try EmbeddedStreams(in: root, sink: sink)
  }

  func message(_ bytes: Bytes) throws {
    for field in ProtobufFields(bytes) { try numbered(field) }
  }

  func delimitedMessages(_ bytes: Bytes) throws {
    var (messages, index) = (ProtobufFields(bytes), 0)
    while let bytes = messages.nextDelimited() {
      try sink.at(.index(Self.format, index)) {
        try sink.visit(Value(bytes, .bytes)) { try message(bytes) }
      }
      index += 1
    }
  }

  /// Hands over a field at a step that gives its number.
  package func numbered(_ field: ProtobufField) throws {
    guard field.type == .sized || sink.wants.numbers else { return }
    let name =
      field.number < Self.commonNames.count ? Self.commonNames[field.number] : Array("field \(field.number)".utf8)
    try name.withBytes { try sink.at(.part(Self.format, $0)) { try content(of: field) } }
  }

  /// Hands over what a field holds, at the current step.
  package func content(of field: ProtobufField) throws {
    switch field.type {
    case .varint:
      try sink.integer(Int64(bitPattern: field.value))
    case .fixed32:
      try sink.integer(field.value)
    case .fixed64:
      // An integer would have to be near 2^62 to look like a double of everyday size.
      let real = Double(bitPattern: field.value)
      try (1e-9...1e19).contains(abs(real)) ? sink.real(real) : sink.integer(Int64(bitPattern: field.value))
    case .sized:
      guard isMessage(field.payload) else { return try sink.data(field.payload) }
      try sink.visit(Value(field.payload, .bytes)) { try message(field.payload) }
    }
  }

  /// Whether a field's edge lies inside a sound compressed stream, which proves that the fields are a coincidence.
  func cutsCompressedStream(_ message: Bytes) -> Bool {
    !streams.isEmpty
      && ProtobufFields(message).contains { streams.areCut(around: $0.payload) }
  }

  func cutsCompressedStream(delimited bytes: Bytes) -> Bool {
    var messages = ProtobufFields(bytes)
    while !streams.isEmpty, let message = messages.nextDelimited() {
      if streams.areCut(around: message) || cutsCompressedStream(message) { return true }
    }
    return false
  }

  private func isMessage(_ payload: Bytes) -> Bool {
    guard let shape = ProtobufShape(payload), payload.looksLikeText ? shape.outweighsText : shape.fitsInMessage,
      !cutsCompressedStream(payload)
    else { return false }
    let probe = Probe(bytes: payload, isComplete: true)
    let isAmbiguous = !shape.hasText && payload.count <= Self.longestAmbiguousPayload
    let rival =
      sink.formats.reader(for: probe, store: nil) ?? (isAmbiguous ? sink.formats.guess(for: probe) : nil)
    return rival == nil || rival is ProtobufReader
  }
}
