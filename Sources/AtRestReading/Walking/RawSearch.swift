import AtRestSupport

/// Has bytes searched as part of the open value, without decoding them. It keeps the promise that every byte of a file
/// is searched, whatever a reader makes of it.
struct RawSearch {
  /// Small enough to stay in the processor's cache between reading and searching.
  private static let pieceSize = 256 << 10
  private static let partSize = 32 << 20

  let sink: ValueSink

  /// Opens a value that more raw bytes can be included in.
  func withValue(at origin: Value.Origin, startingWith bytes: Bytes? = nil, _ body: () throws -> Void) throws {
    let cursor = sink.cursor
    let outer = cursor.openValue
    // An empty value lies in no searched buffer, so the visitor always gives a handle for it.
    let handle = sink.visitor.open(Value(.empty, .bytes, origin: origin), at: cursor)
    cursor.openValue = handle
    defer {
      cursor.openValue = outer
      if handle != nil { sink.visitor.close(at: cursor) }
    }
    if let bytes, let handle { sink.visitor.include(Value(bytes, .bytes, origin: origin), seam: nil, inValue: handle) }
    try body()
  }

  func include(_ source: any ByteSource, name: Bytes) throws {
    let parts = (source.size + Self.partSize - 1) / Self.partSize
    try sink.inParallel(parts: parts, storedSizeOfEach: Self.partSize) { part, sink in
      let start = part * Self.partSize
      let tail = ByteBuffer()
      let reach = min(start, sink.visitor.longestMatch)
      try source.read(at: start - reach, count: reach, appendingTo: tail)
      let stream = SourceStream(SourceSlice(of: source, start: start, count: Self.partSize))
      try RawSearch(sink: sink).include(stream, origin: Value.Origin(file: name, offset: start), after: tail)
    }
  }

  func include(_ stream: any ByteStream, origin: Value.Origin, after tail: ByteBuffer = ByteBuffer()) throws {
    let searched = searching(stream, origin: origin, after: tail)
    try sink.memory.withBuffer { buffer in
      while try buffer.append(atMost: Self.pieceSize, searched.read(into:)) > 0 {
        try sink.context.cancellation.check()
        buffer.removeAll()
      }
    }
  }

  /// The same stream, with all that is read from it searched.
  func searching(_ stream: any ByteStream, origin: Value.Origin, after tail: ByteBuffer = ByteBuffer())
    -> any ByteStream
  {
    guard let handle = sink.cursor.openValue else { return stream }
    var origin = origin
    return ClosureStream { buffer in
      let piece = buffer.bytes.upTo(try stream.read(into: buffer))
      includeSeam(between: tail, and: piece, at: origin, inValue: handle)
      sink.visitor.include(Value(piece, .bytes, origin: origin), seam: nil, inValue: handle)
      origin.offset += piece.count
      return piece.count
    }
  }

  /// Has the matches found that start in `tail` and end in `next`, and leaves the end of `next` in `tail`.
  func includeSeam(between tail: ByteBuffer, and next: Bytes, at origin: Value.Origin, inValue handle: Int) {
    let reach = sink.visitor.longestMatch
    let seam = tail.count
    tail.append(next.upTo(reach))
    if seam > 0 {
      let line = origin.line - tail.bytes.upTo(seam).occurrences(of: 0x0A)
      let start = Value.Origin(file: origin.file, offset: origin.offset - seam, line: line)
      sink.visitor.include(Value(tail.bytes, .bytes, origin: start), seam: seam, inValue: handle)
    }
    if next.count > reach {
      tail.removeAll()
      tail.append(next.from(next.count - reach))
    }
    tail.removeFirst(tail.count - reach)
  }
}
