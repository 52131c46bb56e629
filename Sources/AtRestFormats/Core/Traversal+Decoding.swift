import AtRestSupport

/// Choosing how to decode a value.
extension Traversal {
  /// No format or encoding fits in fewer bytes.
  private static let shortestDecodable = 6

  @inline(__always) func decode(_ value: Value, store: Store?) throws {
    if value.bytes.count >= Self.shortestDecodable && value.kind != .number && value.kind != .ocr {
      try decodeByContent(value, store: store)
    } else if wantsLeaves {
      visitor.leaf(value, in: self)
    }
  }

  private func decodeByContent(_ value: Value, store: Store?) throws {
    let probe = Probe(bytes: value.bytes, isComplete: true)
    if store != nil || registry.hasReaders(forFirstByte: value.bytes[0]),
      let reader = registry.reader(for: probe, store: store),
      try attempt(reader, { try reader.read(value.bytes, store: store, with: self) })
    {
      return
    }
    let isText = value.isText
    if !isText, let reader = registry.guess(for: probe) {
      var wasRead = false
      try guessing(if: reader.signature == .guess) {
        wasRead = try attempt(reader) { try reader.read(value.bytes, store: nil, with: self) }
      }
      if wasRead { return }
    }
    try decodeUnstructured(value, isText: isText)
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
    if layers == 0 && trail.isEmpty && remarks.format == nil { remarks.format = reader.name }
    do {
      try nested(read)
      return true
    } catch let error as ReadError {
      report(ReadError(error.reason, "\(reader.name): \(error)"))
      return false
    }
  }

  /// Runs `body` one layer down. Past the limit it lists a gap instead.
  @inline(__always) package func nested(_ body: () throws -> Void) throws {
    guard layers < context.limits.layers else { return reportTooManyLayers() }
    layers += 1
    defer { layers -= 1 }
    try body()
  }

  @inline(never) func reportTooManyLayers() {
    report(ReadError(.limit, "more than \(context.limits.layers) nested layers (--max-depth raises the limit)"))
  }
}
