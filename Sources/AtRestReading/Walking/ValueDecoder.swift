import AtRestModel
import AtRestSupport

/// Chooses how to decode a value.
struct ValueDecoder {
  /// No format or encoding fits in fewer bytes.
  static let shortestDecodable = 6
  private static let longestChanceGuess = 128

  let sink: ValueSink

  @inline(__always) func decode(_ value: Value, store: Store?) throws {
    guard value.bytes.count >= Self.shortestDecodable, value.kind.isDecodable else {
      if sink.wants.leaves { sink.visitor.leaf(value, at: sink.cursor) }
      return
    }
    if value.kind != .bytes && !sink.wants.leaves && !sink.formats.hasReaders(forFirstByte: value.bytes[0]) {
      return try TextDecoder(sink: sink).read(value)
    }
    try decodeByContent(value, store: store)
  }

  private func decodeByContent(_ value: Value, store: Store?) throws {
    if sink.hasValueKeys, value.kind == .bytes, try Opaque(sink: sink).open(value.bytes) { return }
    let probe = Probe(bytes: value.bytes, isComplete: true)
    var isDamaged = false
    if store != nil || sink.formats.hasReaders(forFirstByte: value.bytes[0]),
      let reader = sink.formats.reader(for: probe, store: store)
    {
      if try attempt(reader, { try reader.read(value.bytes, store: store, with: sink) }) { return }
      isDamaged = true
    }
    let isNamed = value.kind == .bytes && reportIfUndecoded(value.bytes, store: store)
    guard !value.isText else { return try sink.salvage(value, isText: true) }
    let reader = sink.formats.guess(for: probe)
    let wasRead = try reader.map { try attempt(guess: $0, on: value.bytes) } ?? false
    // Short noise passes for one of the formats without a signature now and then.
    if !wasRead || (reader?.signature == .guess && value.bytes.count <= Self.longestChanceGuess) {
      let standing = wasRead || isDamaged ? min(.doubtful, sink.cursor.standingOfValue) : sink.cursor.standingOfValue
      Opaque(sink: sink).note(value.bytes, size: value.bytes.count, standing: isNamed ? .none : standing)
    }
    if !wasRead { try sink.salvage(value, isText: false) }
  }

  /// Whether some decoded bytes hold nothing to decode and nothing for the visitor.
  /// Every id and URL decodes to such bytes, and this spares them the rest of the way.
  static func isNoise(_ bytes: Bytes, to sink: ValueSink) -> Bool {
    !bytes.looksLikeText && !Carver.mayFindSomething(in: bytes) && !sink.visitor.mayWant(bytes)
      && !sink.formats.knows(Probe(bytes: bytes, isComplete: true))
      && sink.undecoded.kind(of: bytes, store: nil, isGuess: true) == nil
  }

  /// Runs a reader one layer down, and returns whether it got to the end.
  func attempt(_ reader: any FormatReader, _ read: () throws -> Void) throws -> Bool {
    if sink.cursor.isAtStart && sink.store.summary.format == nil { sink.store.summary.format = reader.format }
    do {
      try sink.within(.layer, read)
      return true
    } catch let error as ReadError {
      sink.report(ReadError(error.reason, "\(reader.format.id): \(error)"))
      return false
    }
  }

  private func attempt(guess reader: any FormatReader, on bytes: Bytes) throws -> Bool {
    var wasRead = false
    func read() throws { wasRead = try attempt(reader) { try reader.read(bytes, store: nil, with: sink) } }
    if reader.signature == .guess { try sink.within(.guess, read) } else { try read() }
    return wasRead
  }

  /// Lists the gap, if bytes that no reader knows are in a format that is not decoded, and returns whether they are.
  @inline(__always) func reportIfUndecoded(_ bytes: Bytes, store: Store?) -> Bool {
    if store != nil { nameIfUnparsed(bytes) }
    guard let kind = sink.undecoded.kind(of: bytes, store: store, isGuess: sink.cursor.isGuess) else { return false }
    report(kind)
    return true
  }

  private func nameIfUnparsed(_ file: Bytes) {
    guard sink.cursor.isAtStart, sink.store.summary.format == nil else { return }
    sink.store.summary.format = UnparsedStore.format(ofFileStarting: file)
  }

  @inline(never) private func report(_ kind: UndecodedContent.Kind) {
    if sink.cursor.isAtStart && sink.store.summary.format == nil {
      sink.store.summary.format = Format(kind.name)
      if kind.isSnapshot { sink.store.summary.snapshot = .undecoded }
    }
    let state = kind.reason == .encrypted ? "not decrypted" : "not decoded"
    sink.report(ReadError(kind.reason, "\(kind.name): \(state), so only searched as raw bytes"))
  }
}
