import AtRestModel
import AtRestReading
import AtRestSupport

/// A multipart body, such as an upload that was written to a file first.
struct MultipartReader: StreamingReader {
  let format = Format("multipart")
  let signature = Signature.firstCharacter("-\r")

  func recognizes(_ probe: Probe, store: Store?) -> Bool { MultipartBoundary(startOf: probe.bytes) != nil }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    guard let boundary = MultipartBoundary(startOf: bytes) else { return }
    var walker = MultipartWalker(boundary: boundary, sink: sink)
    let parts = bytes.from(boundary.end)
    let end = try walker.readWholeParts(in: parts)
    try walker.read(part: parts.from(end))
  }

  func read(_ stream: any ByteStream, with sink: ValueSink) throws {
    try sink.memory.withBuffer { window in
      _ = try stream.fill(window, to: ScratchMemory.windowSize)
      try window.bytes.upTo(256).array.withBytes { start in
        guard let boundary = MultipartBoundary(startOf: start) else { return }
        var walker = MultipartWalker(boundary: boundary, sink: sink)
        window.removeFirst(boundary.end)
        while try stream.fill(window, to: ScratchMemory.windowSize) {
          let end = try walker.readWholeParts(in: window.bytes)
          window.removeFirst(end)
          if end == 0 { try walker.readLargePart(startingIn: window, continuingIn: stream) }
        }
        let end = try walker.readWholeParts(in: window.bytes)
        try walker.read(part: window.bytes.from(end))
      }
    }
  }
}

private struct MultipartWalker {
  private static let format: StaticString = "multipart"
  private static let pieceSize = 64 << 10

  let boundary: MultipartBoundary
  let sink: ValueSink
  var number = 0

  /// Reads the parts that a boundary ends, and returns where the next one starts.
  mutating func readWholeParts(in bytes: Bytes) throws -> Int {
    var start = 0
    while let next = boundary.first(in: bytes.from(start)) {
      try read(part: bytes.slice(start, start + next.lowerBound))
      start += next.upperBound
    }
    return start
  }

  mutating func read(part: Bytes) throws {
    // The last boundary has two more hyphens.
    guard !part.trimmed.isEmpty, !part.trimmed.equals("--") else { return }
    let headers = MultipartHeaders(startOf: part)
    try read(headers) { [sink] in try sink.data(part.from(headers.text.count)) }
  }

  /// Leaves `window` at the boundary that ends the part.
  mutating func readLargePart(startingIn window: ByteBuffer, continuingIn stream: any ByteStream) throws {
    var offset = MultipartHeaders(startOf: window.bytes).text.count
    // The window moves on while the steps are in use.
    let head = window.bytes.upTo(offset).array
    let content = ClosureStream { [boundary] buffer in
      var hasMore = true
      if window.count - offset < Self.pieceSize {
        window.removeFirst(offset)
        offset = 0
        hasMore = try stream.fill(window, to: 4 * Self.pieceSize)
      }
      let piece = window.bytes.from(offset).upTo(hasMore ? Self.pieceSize : window.count)
      let end = boundary.first(in: piece)?.lowerBound ?? piece.count - (hasMore ? boundary.reach : 0)
      let count = buffer.copy(from: piece.upTo(end))
      offset += count
      return count
    }
    try head.withBytes { head in
      try read(MultipartHeaders(startOf: head)) { [sink] in try sink.tolerating { try sink.files.read(content) } }
    }
    window.removeFirst(offset)
  }

  private mutating func read(_ headers: MultipartHeaders, content: () throws -> Void) throws {
    number += 1
    if !headers.text.trimmed.isEmpty {
      try sink.at(.position(Self.format, "header of part", number)) { try sink.data(headers.text.trimmed) }
    }
    try sink.at(headers.name.map { .key(Self.format, $0) } ?? .position(Self.format, "part", number), content)
  }
}
