import AtRestSupport

/// What most readers say. It is all written with the members that they see themselves.
extension ValueSink {
  package func text(_ bytes: Bytes) throws { try visit(Value(bytes, .text)) }
  package func data(_ bytes: Bytes) throws { try visit(Value(bytes, .bytes)) }

  /// Hands over text that is not UTF-8.
  package func text(_ bytes: Bytes, encoding: ForeignEncoding) throws {
    try decoded(as: .text) { encoding.transcode(bytes, into: $0) }
  }

  @_specialize(where Number == Int64)
  @_specialize(where Number == UInt64)
  package func integer<Number: BinaryInteger>(_ number: Number) throws {
    guard wants.numbers else { return }
    try (Int(exactly: number)?.description ?? String(number)).withBytes { try visit(Value($0, .number)) }
  }

  package func real(_ number: Double) throws {
    guard wants.numbers else { return }
    if let whole = Int64(exactly: number) { return try integer(whole) }
    try number.description.withBytes { try visit(Value($0, .number)) }
  }

  /// Hands over what `fill` writes to a scratch buffer.
  package func decoded(as kind: Value.Kind = .bytes, _ fill: (ByteBuffer) throws -> Void) throws {
    try memory.withBuffer { buffer in
      try fill(buffer)
      try budget.spend(decoded: buffer.count)
      try visit(Value(buffer.bytes, kind))
    }
  }

  /// Hands over the name in a dictionary entry's step, and then runs `body` at that step for the entry's value.
  package func entry(_ step: Step, _ body: () throws -> Void) throws {
    try at(step) {
      try visit(Value(step.name, .key))
      try body()
    }
  }

  /// Runs `body` several steps further along the trail.
  package func at(all steps: ArraySlice<Step>, _ body: () throws -> Void) throws {
    guard let first = steps.first else { return try body() }
    try at(first) { try at(all: steps.dropFirst(), body) }
  }

  /// Runs `body`, and lists its `ReadError` as a gap so that the caller can go on to the next part.
  /// Returns whether there was none.
  @discardableResult package func tolerating(_ body: () throws -> Void) throws -> Bool {
    do {
      try body()
      return true
    } catch let error as ReadError {
      report(error)
      return false
    }
  }
}
