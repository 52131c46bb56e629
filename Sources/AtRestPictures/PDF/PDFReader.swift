import AtRestModel
import AtRestReading
import AtRestSupport
import Foundation

/// Reads the text of a PDF's pages with pdftotext, and then the objects that the file is made of.
///
/// Every step is a position, so that a value on a page and in the stream that draws it is one place.
struct PDFReader: FormatReader {
  let format = Format("PDF", .needsProgram)
  let signature = Signature.firstCharacter("%")
  var pdftotext = Program.pdftotext

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    // A value without any object merely quotes the signature.
    probe.bytes.starts(with: "%PDF-") && (store != nil || probe.bytes.firstIndex(of: Bytes(" obj")) != nil)
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    do {
      try readPages(of: bytes, with: sink)
    } catch let error as ReadError {
      sink.report(ReadError(error.reason, "\(format.id): \(error)"))
    }
    try readObjects(of: bytes, with: sink)
  }

  private func readPages(of file: Bytes, with sink: ValueSink) throws {
    // The layout keeps a row on one line, such as a card number in widely spaced groups.
    let arguments = ["-q", "-layout", "-enc", "UTF-8", "-", "-"]
    let (status, output) = try pdftotext.run(arguments, input: file, for: sink)
    defer { withExtendedLifetime(output) {} }
    let text = output.bytes
    let formFeed: UInt8 = 0x0C
    var (start, page, line) = (0, 1, 0)
    while start < text.count {
      let end = text.skip(from: start) { $0 != 0x0A && $0 != formFeed }
      let words = Self.plainWords(text.slice(start, end))
      if !words.isEmpty {
        line += 1
        try sink.at(.position("pdf", "page", page)) {
          try sink.at(.position("pdf", "line", line)) { try words.withBytes(sink.text) }
        }
      }
      if text[end] == formFeed { (page, line) = (page + 1, 0) }
      start = end + 1
    }
    guard status != 0 else { return }
    throw file.firstIndex(of: Bytes("/Encrypt")) != nil
      ? ReadError(.encrypted, "protected by a password") : ReadError.damaged("its pages cannot be read")
  }

  /// A line as it was typed: without the layout's padding, and with ligatures such as "ﬁ" taken apart.
  private static func plainWords(_ line: Bytes) -> String {
    var words = line.split(separator: 0x20).map { String(decoding: $0, as: UTF8.self) }.joined(separator: " ")
    guard line.firstIndex(of: 0xEF) != nil else { return words }
    for (ligature, letters) in [("ﬀ", "ff"), ("ﬁ", "fi"), ("ﬂ", "fl"), ("ﬃ", "ffi"), ("ﬄ", "ffl")] {
      words = words.replacingOccurrences(of: ligature, with: letters)
    }
    return words
  }

  /// Finds what no page shows: metadata, attachments and earlier revisions.
  private func readObjects(of file: Bytes, with sink: ValueSink) throws {
    func readPlain(_ start: Int, _ end: Int) throws {
      let value = Value(file.slice(start, end), .bytes, origin: Value.Origin(offset: start))
      try sink.salvage(value, isText: false)
    }
    // Text that began with the signature would come back to this reader.
    var (position, search) = (1, 0)
    while let keyword = file.firstIndex(of: Bytes("stream"), from: search) {
      var start = keyword + 6
      if file[start] == 0x0D { start += 1 }
      if file[start] == 0x0A { start += 1 }
      // The word may also stand in a string, where a dictionary does not end just before it.
      let followsDictionary = file[file.skipBack(from: keyword) { $0.isWhitespace } - 1] == UInt8(ascii: ">")
      guard followsDictionary, start > keyword + 6 else {
        search = keyword + 6
        continue
      }
      let end = file.firstIndex(of: Bytes("endstream"), from: start) ?? file.count
      try readPlain(position, start)
      try sink.at(.position("pdf", "stream at offset", start)) {
        try sink.within(.guess) { try readStream(file.slice(start, end), with: sink) }
      }
      (position, search) = (end, end)
    }
    try readPlain(position, file.count)
  }

  /// Inflates a stream here, since the zlib reader's step would make it a place of its own.
  private func readStream(_ stream: Bytes, with sink: ValueSink) throws {
    guard Inflater.hasZlibHeader(stream) else { return try sink.data(stream) }
    try sink.tolerating { try sink.files.read(InflatingStream(.zlib, borrowing: stream)) }
  }
}
