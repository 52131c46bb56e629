import AtRestDocuments
import AtRestReading
import AtRestSupport

/// The protobuf messages in Firestore's cache that hold documents, read so that a location names the app's fields.
/// Whatever else is in them is handed over by field number.
struct FirestoreValue {
  static let format: StaticString = "firestore"

  private enum Message {
    case cachedDocument, batch, write, map, array, value
  }

  private let walker: ProtobufWalker
  private var sink: ValueSink { walker.sink }

  private static func message(inTable table: Bytes) -> Message? {
    if table.equals("remote_document") { return .cachedDocument }
    if table.equals("mutation") { return .batch }
    return table.equals("document_overlays") ? .write : nil
  }

  static func visit(_ bytes: Bytes, inTable table: Bytes, with sink: ValueSink) throws {
    guard let kind = message(inTable: table) else { return try sink.data(bytes) }
    try FirestoreValue(walker: ProtobufWalker(root: bytes, sink: sink)).read(bytes, as: kind)
  }

  private func read(_ bytes: Bytes, as kind: Message) throws {
    try withFields(of: bytes) {
      var index = 0
      for field in ProtobufFields(bytes) {
        switch (kind, field.number, field.type) {
        case (.cachedDocument, 2, .sized): try document(field.payload, isNamedByKey: true)
        case (.batch, 2, .sized), (.batch, 4, .sized): try read(field.payload, as: .write)
        case (.write, 1, .sized): try document(field.payload, isNamedByKey: false)
        case (.map, 1, .sized): try namedValue(field.payload)
        case (.array, 1, .sized):
          try sink.at(.index(Self.format, index)) { try read(field.payload, as: .value) }
          index += 1
        case (.value, 6, .sized): try read(field.payload, as: .map)
        case (.value, 9, .sized): try read(field.payload, as: .array)
        case (.value, 5, .sized), (.value, 17, .sized): try sink.text(field.payload)
        case (.value, 18, .sized): try sink.data(field.payload)
        case (.value, _, _): try walker.content(of: field)
        default: try walker.numbered(field)
        }
      }
    }
  }

  private func document(_ bytes: Bytes, isNamedByKey: Bool) throws {
    func fields() throws {
      for field in ProtobufFields(bytes) {
        switch (field.number, field.type) {
        case (1, .sized): try sink.visit(Value(field.payload, .key))
        case (2, .sized): try namedValue(field.payload)
        default: try walker.numbered(field)
        }
      }
    }
    try withFields(of: bytes) {
      guard !isNamedByKey, let name = Self.name(in: bytes) else { return try fields() }
      let root = Bytes("/documents/")
      let path = name.from(name.firstIndex(of: root).map { $0 + root.count } ?? 0)
      try sink.at(.key(Self.format, path), fields)
    }
  }

  private func namedValue(_ bytes: Bytes) throws {
    try withFields(of: bytes) {
      try sink.entry(.key(Self.format, Self.name(in: bytes) ?? .empty)) {
        for field in ProtobufFields(bytes) where field.number != 1 {
          try field.number == 2 && field.type == .sized ? read(field.payload, as: .value) : walker.numbered(field)
        }
      }
    }
  }

  /// Runs `body` if the bytes are a whole message, and else has them decoded by content.
  private func withFields(of bytes: Bytes, _ body: () throws -> Void) throws {
    var fields = ProtobufFields(bytes)
    while fields.next() != nil {}
    try fields.isAtEnd ? body() : sink.data(bytes)
  }

  private static func name(in message: Bytes) -> Bytes? {
    ProtobufFields(message).first { $0.number == 1 && $0.type == .sized }?.payload
  }
}
