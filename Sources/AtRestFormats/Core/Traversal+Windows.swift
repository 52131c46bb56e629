import AtRestSupport

/// Content that is too large to hold, taken a window at a time.
extension Traversal {
  /// Small enough to stay in the processor's cache between reading and searching.
  private static let rawPieceSize = 256 << 10
  private static let rawPartSize = 32 << 20

  /// Opens a value that more raw bytes can be included in.
  func withRawValue(_ input: Input, bytes: Bytes? = nil, _ body: () throws -> Void) throws {
    // An empty value lies in no searched buffer, so the visitor always gives a handle for it.
    let outer = currentHandle
    let handle = visitor.open(Value(.empty, .bytes, origin: input.origin), in: self)
    currentHandle = handle
    defer {
      currentHandle = outer
      if handle != nil { visitor.close(in: self) }
    }
    if let bytes, let handle { visitor.include(Value(bytes, .bytes, origin: input.origin), seam: nil, inValue: handle) }
    try body()
  }

  /// Has a whole source searched as part of the current value, without decoding it.
  func includeRaw(_ source: any ByteSource, name: Bytes) throws {
    let parts = (source.size + Self.rawPartSize - 1) / Self.rawPartSize
    try inParallel(parts: parts, storedSizeOfEach: Self.rawPartSize) { part, traversal in
      let start = part * Self.rawPartSize
      let earlier = SourceSlice(of: source, start: 0, count: start)
      let tail = ByteBuffer()
      let reach = min(start, traversal.visitor.longestMatch)
      try earlier.read(at: start - reach, count: reach, appendingTo: tail)
      let stream = SourceStream(SourceSlice(of: source, start: start, count: Self.rawPartSize))
      try traversal.drain(traversal.searchingRaw(stream, origin: Value.Origin(file: name, offset: start), tail: tail))
    }
  }

  func drain(_ stream: any ByteStream) throws {
    try withBuffer { buffer in
      while try buffer.append(atMost: Self.rawPieceSize, stream.read(into:)) > 0 { buffer.removeAll() }
    }
  }

  /// The same stream, with all that is read from it searched as part of the current value.
  func searchingRaw(_ stream: any ByteStream, origin: Value.Origin, tail: ByteBuffer = ByteBuffer()) -> any ByteStream {
    guard let handle = currentHandle else { return stream }
    var origin = origin
    return ClosureStream { [unowned self] buffer in
      let piece = buffer.bytes.upTo(try stream.read(into: buffer))
      includeSeam(between: tail, and: piece, at: origin, inValue: handle)
      visitor.include(Value(piece, .bytes, origin: origin), seam: nil, inValue: handle)
      origin.offset += piece.count
      return piece.count
    }
  }

  /// Has the matches found that start in `tail` and end in `next`, and leaves the end of `next` in `tail`.
  private func includeSeam(between tail: ByteBuffer, and next: Bytes, at origin: Value.Origin, inValue handle: Int) {
    let (reach, seam) = (visitor.longestMatch, tail.count)
    tail.append(next.upTo(reach))
    if seam > 0 {
      let line = origin.line - tail.bytes.upTo(seam).occurrences(of: 0x0A)
      let start = Value.Origin(file: origin.file, offset: origin.offset - seam, line: line)
      visitor.include(Value(tail.bytes, .bytes, origin: start), seam: seam, inValue: handle)
    }
    if next.count > reach {
      tail.removeAll()
      tail.append(next.from(next.count - reach))
    }
    tail.removeFirst(tail.count - reach)
  }

  /// Searches and decodes a stream of no known format, cut where a cut splits nothing.
  func readWindows(of stream: any ByteStream, origin: Value.Origin) throws {
    let tail = ByteBuffer()
    var origin = origin
    var exhaustion: BudgetExceeded?
    try withBuffer { buffer in
      var encoding: TextEncoding?
      var hasMore = true
      while hasMore {
        hasMore = try stream.fill(buffer, to: Self.windowSize)
        guard buffer.count > 0 else { break }
        if origin.offset == 0 { encoding = TextEncoding(ofWideText: buffer.bytes) }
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

  private func readWindow(_ window: Bytes, encoding: TextEncoding?, origin: inout Value.Origin, tail: ByteBuffer) throws
  {
    let value = Value(window, .bytes, origin: origin)
    let isText = value.isText
    origin.offset += window.count
    if isText || encoding != nil { origin.line += window.occurrences(of: 0x0A) }
    try withRawValue(Input(physicalName: origin.file)) {
      if let currentHandle { includeSeam(between: tail, and: window, at: value.origin, inValue: currentHandle) }
    }
    try visit(value) {
      guard let encoding else { return try decodeUnstructured(value, isText: isText) }
      try withBuffer { text in
        encoding.transcode(window, into: text)
        let transcoded = Value(text.bytes, .text, origin: Value.Origin(line: value.origin.line))
        try visit(transcoded) { try decodeUnstructured(transcoded, isText: true) }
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
    report(ReadError(.limit, "an encoded run of over \((window.count - earliest) >> 20) MiB was decoded in pieces"))
    return window.count
  }
}
