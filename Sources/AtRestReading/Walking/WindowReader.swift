import AtRestSupport

/// Reads content that is too large to hold, a window at a time.
struct WindowReader {
  let sink: ValueSink

  /// Searches and decodes a stream of no known format, cut where a cut splits nothing.
  func read(_ stream: any ByteStream, origin: Value.Origin) throws {
    let tail = ByteBuffer()
    var origin = origin
    var exhaustion: BudgetExceeded?
    try sink.memory.withBuffer { buffer in
      var encoding: ForeignEncoding?
      var hasMore = true
      while hasMore {
        try sink.context.cancellation.check()
        hasMore = try stream.fill(buffer, to: ScratchMemory.windowSize)
        guard buffer.count > 0 else { break }
        if origin.offset == 0 { encoding = ForeignEncoding(ofWideText: buffer.bytes) }
        let window = buffer.bytes.upTo(hasMore ? cut(buffer.bytes, unit: encoding?.unitSize ?? 1) : buffer.count)
        do {
          try readWindow(window, encoding: encoding, origin: &origin, tail: tail)
        } catch let error as BudgetExceeded {
          exhaustion = exhaustion ?? error
        }
        buffer.removeFirst(window.count)
      }
    }
    if let exhaustion { throw exhaustion }
  }

  private func readWindow(_ window: Bytes, encoding: ForeignEncoding?, origin: inout Value.Origin, tail: ByteBuffer)
    throws
  {
    let value = Value(window, .bytes, origin: origin)
    let isText = value.isText
    origin.offset += window.count
    if isText || encoding != nil { origin.line += window.occurrences(of: 0x0A) }
    let raw = RawSearch(sink: sink)
    try raw.withValue(at: Value.Origin(file: origin.file)) {
      guard let handle = sink.cursor.openValue else { return }
      raw.includeSeam(between: tail, and: window, at: value.origin, inValue: handle)
    }
    try sink.visit(value) {
      guard let encoding else { return try sink.salvage(value, isText: isText) }
      try sink.memory.withBuffer { text in
        encoding.transcode(window, into: text)
        let transcoded = Value(text.bytes, .text, origin: Value.Origin(line: value.origin.line))
        try sink.visit(salvaging: transcoded, isText: true)
      }
    }
  }

  /// Where to end a window: after a line if there is one, else after a byte that is in no word or encoded run.
  private func cut(_ window: Bytes, unit: Int) -> Int {
    let earliest = window.count / 8
    let rest = window.from(earliest)
    var end = rest.skipBack(from: rest.count) { $0 != "\n" }
    if end == 0 { end = rest.skipBack(from: rest.count) { Base64.isDigit($0) || $0 == "%" || $0 == "\\" } }
    guard end == 0 else { return (earliest + end + unit - 1) / unit * unit }
    sink.report(
      ReadError(.limit, "an encoded run of over \((window.count - earliest) >> 20) MiB was decoded in pieces"))
    return window.count
  }
}
