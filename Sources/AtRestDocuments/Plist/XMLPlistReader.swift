import AtRestModel
import AtRestReading
import AtRestSupport

/// An XML property list. It is converted to binary, so that both forms give the same trails.
/// What cannot be converted whole is read as generic XML, which still names each value by its key.
struct XMLPlistReader: FormatReader {
  let format = Format("XML property list", .text)
  var signature: Signature { .firstCharacter("< \t\r\n") }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { XMLPlist.recognizes(probe.bytes) }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    let plist = XMLPlist(bytes)
    // One line of a log may hold just the start of a document.
    let isFragment = !plist.isClosed && store == nil && bytes.firstIndex(of: 0x0A) == nil
    guard plist.hasValues, plist.isConvertible, !isFragment, try readConverted(plist, with: sink) else {
      return try MarkupReader().read(bytes, store: store, with: sink)
    }
    if plist.hasComments { try readComments(in: plist.document, with: sink) }
    if !plist.rest.trimmed.isEmpty {
      // Not chosen by content, or each document of a long series would be nested in the one before it.
      let origin = Value.Origin(offset: plist.document.count, line: plist.document.occurrences(of: 0x0A) + 1)
      let rest = Value(plist.rest, .bytes, origin: origin)
      try sink.visit(rest) {
        guard MarkupStart(rest.bytes) != nil else { return try sink.salvage(rest, isText: rest.isText) }
        var walker = MarkupWalker(rest.bytes, isHTML: false, firstLine: origin.line, sink: sink)
        try walker.walk()
      }
    }
  }

  /// Returns whether every value was handed over.
  private func readConverted(_ plist: XMLPlist, with sink: ValueSink) throws -> Bool {
    try sink.memory.withBuffer { binary in
      guard try sink.tolerating({ try plist.convert(into: binary) }),
        let converted = try? BinaryPlist(binary.bytes), plist.isComplete(in: converted)
      else { return false }
      // Searched once as a whole, which spares its values a search each.
      try sink.visit(Value(binary.bytes, .bytes)) { try PlistWalker.walkDocument(converted, with: sink) }
      return true
    }
  }

  private func readComments(in document: Bytes, with sink: ValueSink) throws {
    var scanner = MarkupScanner(document)
    while let token = scanner.next() {
      guard case .comment(let text) = token else { continue }
      try sink.at(.part("plist", Bytes("comment"))) { try sink.text(text.trimmed) }
    }
  }
}
