import AtRestSupport

/// Choosing how to decode a value.
extension Traversal {
  /// No format or encoding fits in fewer bytes.
  private static let shortestDecodable = 6

  @inline(__always) func decode(_ value: Value, store: Store?) throws {
    if value.bytes.count >= Self.shortestDecodable && value.kind != .number && value.kind != .ocr {
      if value.kind != .bytes && !wantsLeaves && !readers.hasReaders(forFirstByte: value.bytes[0]) {
        return try TextDecoder(traversal: self).read(value)
      }
      try decodeByContent(value, store: store)
    } else if wantsLeaves {
      visitor.leaf(value, in: self)
    }
  }

  private func decodeByContent(_ value: Value, store: Store?) throws {
    let probe = Probe(bytes: value.bytes, isComplete: true)
    if store != nil || readers.hasReaders(forFirstByte: value.bytes[0]),
      let reader = readers.reader(for: probe, store: store),
      try attempt(reader, { try reader.read(value.bytes, store: store, with: self) })
    {
      return
    }
    if value.kind == .bytes { reportIfUndecoded(value.bytes, store: store) }
    let isText = value.isText
    if !isText, let reader = readers.guess(for: probe) {
      var wasRead = false
      try guessing(if: reader.signature == .guess) {
        wasRead = try attempt(reader) { try reader.read(value.bytes, store: nil, with: self) }
      }
      if wasRead { return }
    }
    try decodeUnstructured(value, isText: isText)
  }

  /// Whether some decoded bytes are noise, in which there is nothing to decode and nothing for the visitor.
  /// Every id and URL decodes to such bytes, and this spares them the rest of the way.
  func isInert(_ bytes: Bytes) -> Bool {
    !bytes.looksLikeText && !Carver.mayFindSomething(in: bytes) && !visitor.mayWant(bytes)
      && !readers.knows(Probe(bytes: bytes, isComplete: true))
      && undecoded.kind(of: bytes, store: nil, isGuess: true) == nil
  }

  /// Looks in bytes of no known format for text, encoded runs and compressed streams.
  package func decodeUnstructured(_ value: Value, isText: Bool) throws {
    if wantsLeaves { visitor.leaf(value, in: self) }
    if isText {
      try TextDecoder(traversal: self).read(value)
    } else {
      try Carver(traversal: self).read(value)
    }
  }

  /// Runs a reader one layer down, and returns whether it got to the end.
  func attempt(_ reader: any FormatReader, _ read: () throws -> Void) throws -> Bool {
    if layers == 0 && trail.isEmpty && remarks.format == nil { remarks.format = reader.format }
    do {
      try nested(read)
      return true
    } catch let error as ReadError {
      report(ReadError(error.reason, "\(reader.format.id): \(error)"))
      return false
    }
  }

  /// Runs `body` one layer down. Past the limit it lists a gap instead.
  @inline(__always) package func nested(_ body: () throws -> Void) throws {
    guard layers < mostLayers else { return reportTooManyLayers() }
    layers += 1
    defer { layers -= 1 }
    try body()
  }

  @inline(never) func reportTooManyLayers() {
    report(ReadError(.limit, "more than \(context.limits.layers) nested layers (--max-depth raises the limit)"))
  }
}
