import AtRestModel
import AtRestReading
import AtRestSupport

/// A BSON document, or several in a row.
struct BSONReader: FormatReader {
  private static let format: StaticString = "bson"
  /// The length and the closing zero.
  private static let framingSize = 5

  let format = Format("BSON")
  let signature = Signature.guess

  func mayKnowShortValue(startingWith byte: UInt8) -> Bool { byte <= Probe.longestShortValue }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    probe.isComplete && probe.bytes[5] != 0 && Self.soundElements(startOf: probe.bytes)?.isEmpty == false
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    var offset = 0
    var number = 1
    while let elements = Self.soundElements(startOf: bytes.from(offset)) {
      if number == 1 {
        try read(elements, isArray: false, with: sink)
      } else {
        try sink.at(.position(Self.format, "document", number)) { try read(elements, isArray: false, with: sink) }
      }
      offset += elements.count + Self.framingSize
      number += 1
    }
    guard offset < bytes.count else { return }
    let rest = Value(bytes.from(offset), .bytes, origin: Value.Origin(offset: offset))
    try sink.visit(salvaging: rest, isText: false)
  }

  private static func soundElements(startOf bytes: Bytes) -> Bytes? {
    BSONElement.elements(ofDocumentStarting: bytes).flatMap { BSONElement.areSound($0) ? $0 : nil }
  }

  private func read(_ elements: Bytes, isArray: Bool, with sink: ValueSink) throws {
    var rest = elements
    var index = 0
    while let element = BSONElement(startOf: rest) {
      if isArray {
        try sink.at(.index(Self.format, index)) { try read(element.content, with: sink) }
      } else {
        try sink.entry(.key(Self.format, element.name)) { try read(element.content, with: sink) }
      }
      rest = rest.from(element.length)
      index += 1
    }
  }

  private func read(_ content: BSONElement.Content, with sink: ValueSink) throws {
    switch content {
    case .integer(let number): try sink.integer(number)
    case .real(let number): try sink.real(number)
    case .text(let bytes) where bytes.looksLikeText: try sink.text(bytes)
    case .text(let bytes), .data(let bytes): try sink.data(bytes)
    case .document(let elements): try read(elements, isArray: false, with: sink)
    case .array(let elements): try read(elements, isArray: true, with: sink)
    case .other: break
    }
  }
}
