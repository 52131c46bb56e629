import AtRestModel
import AtRestSupport

/// Text in UTF-16 or UTF-32, handed on as UTF-8.
struct WideTextReader: FormatReader {
  let format = Format("UTF-16 or UTF-32 text", .text)
  var signature: Signature { .guess }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { ForeignEncoding(ofWideText: probe.bytes) != nil }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    guard let encoding = ForeignEncoding(ofWideText: bytes) else { return }
    try sink.at(.spelling(encoding.unitSize == 2 ? "UTF-16" : "UTF-32")) {
      try sink.text(bytes, encoding: encoding)
    }
    // The start may be the only text in it.
    if bytes.count > 128 { try Carver(sink: sink).read(Value(bytes, .bytes)) }
  }
}

/// UTF-8 behind a byte-order mark, which would hide its format from the other readers.
struct MarkedTextReader: FormatReader {
  let format = Format("text", .text)
  var signature: Signature { .firstByte([0xEF]) }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { probe.bytes.starts(with: "\u{FEFF}") }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    try sink.data(bytes.from(3))
  }
}
