import AtRestModel
import AtRestSupport

/// Reads one file or stream of any size in bounded memory: whole, through its format's reader, or in windows.
struct ContentReader {
  private static let probeSize = 64 << 10

  let sink: ValueSink
  /// Nil for a stream that is no file.
  var store: Store?
  /// Empty inside an archive or a decompressor.
  var nameOnDisk = Bytes.empty
  /// By suffix, the sidecars that no reader has taken as part of this file.
  var unclaimedSidecars: [String: Entry] = [:]

  private var origin: Value.Origin { Value.Origin(file: nameOnDisk) }
  private var raw: RawSearch { RawSearch(sink: sink) }
  private var decoder: ValueDecoder { ValueDecoder(sink: sink) }
  private var opaque: Opaque { Opaque(sink: sink) }
  private var windows: WindowReader { WindowReader(sink: sink) }

  mutating func read(_ source: any ByteSource) throws {
    guard source.size > ScratchMemory.windowSize else {
      if let memory = source as? MemorySource { return try readWhole(memory.bytes) }
      return try read(SourceStream(source))
    }
    let reader = try sink.memory.withBuffer { head -> (any FormatReader)? in
      try source.read(at: 0, count: Self.probeSize, appendingTo: head)
      if isToBeOpened(head.bytes) { return nil }
      return sink.formats.reader(for: Probe(bytes: head.bytes, isComplete: false), store: store)
    }
    guard let reader = reader as? any SeekingReader else { return try read(SourceStream(source), size: source.size) }
    try raw.withValue(at: origin) {
      try raw.include(source, name: nameOnDisk)
      includeSidecars(of: reader)
      let wasRead = try decoder.attempt(reader) { try reader.read(source, store: store, with: sink) }
      if !wasRead { try windows.read(SourceStream(source), origin: origin) }
    }
  }

  mutating func read(_ stream: any ByteStream, size: Int? = nil) throws {
    let stream = DeferringStream(stream)
    try sink.memory.withBuffer { buffer in
      guard try stream.fill(buffer, to: ScratchMemory.windowSize + 1) else { return try readWhole(buffer.bytes) }
      if isToBeOpened(buffer.bytes) {
        return try readBuffered(stream, after: buffer, size: size, as: Format("encrypted data"))
      }
      let reader = readerOfLargeContent(startingWith: buffer.bytes, size: size)
      if let reader = reader as? any StreamingReader {
        try readStreaming(stream.resumed(after: buffer.bytes), with: reader)
      } else if let reader {
        try readBuffered(stream, after: buffer, size: size, as: reader.format)
      } else {
        try windows.read(stream.resumed(after: buffer.bytes), origin: origin)
      }
    }
    if let failure = stream.failure { throw failure }
  }

  /// Whether large content is to be held whole, for a key of this walk to be tried on it.
  private func isToBeOpened(_ start: Bytes) -> Bool {
    let isLockedStore = sink.cursor.isAtStart && sink.store.keys.store != nil
    return !isLockedStore && opaque.mayOpen(start) && MediaFile.name(of: start) == nil
      && start.upTo(4096).withoutRepeatedBlocks.withBytes(\.looksRandom)
  }

  private func readerOfLargeContent(startingWith start: Bytes, size: Int?) -> (any FormatReader)? {
    let probe = Probe(bytes: start, isComplete: false)
    if let known = sink.formats.reader(for: probe, store: store) { return known }
    let isNamed = decoder.reportIfUndecoded(start, store: store)
    guard !start.looksLikeText else { return nil }
    if let guess = sink.formats.guess(for: probe) { return guess }
    opaque.note(start, size: size ?? store?.main.size ?? start.count, standing: isNamed ? .none : .whole)
    return nil
  }

  private mutating func readWhole(_ bytes: Bytes) throws {
    if !nameOnDisk.isEmpty && sink.cursor.trail.isEmpty { sink.startOfStore.append(bytes.upTo(StoreWalker.keptStart)) }
    let value = Value(bytes, .bytes, origin: origin)
    guard !unclaimedSidecars.isEmpty,
      let reader = sink.formats.reader(for: Probe(bytes: bytes, isComplete: true), store: store)
    else {
      return try sink.visit(value) { try decoder.decode(value, store: store) }
    }
    try raw.withValue(at: origin, startingWith: bytes) {
      includeSidecars(of: reader)
      try decoder.decode(value, store: store)
    }
  }

  /// Holds large content in memory for a reader that needs it whole, or falls back on windows.
  private mutating func readBuffered(
    _ stream: DeferringStream, after start: ByteBuffer, size: Int?, as format: Format
  ) throws {
    let memory = sink.memory
    let room = size ?? memory.available
    guard room > ScratchMemory.windowSize, room <= memory.available else {
      return try readInWindows(stream.resumed(after: start.bytes), insteadOf: format)
    }
    try memory.holding(room) {
      let whole = ByteBuffer(start.bytes)
      defer { withExtendedLifetime(whole) {} }
      if try stream.fill(whole, to: room + 1) {
        return try readInWindows(stream.resumed(after: whole.bytes), insteadOf: format)
      }
      // A stream of unknown length asked for all that there was.
      try memory.givingBack(room - whole.count) { try readWhole(whole.bytes) }
    }
  }

  private func readInWindows(_ stream: any ByteStream, insteadOf format: Format) throws {
    if !format.traits.contains(.text) {
      sink.report(ReadError(.limit, "\(format.id): \(sink.memory.tooLargeToHold())"))
    }
    try windows.read(stream, origin: origin)
  }

  private func readStreaming(_ stream: any ByteStream, with reader: any StreamingReader) throws {
    try raw.withValue(at: origin) {
      let searched = raw.searching(stream, origin: origin)
      let outcome = Result { try decoder.attempt(reader) { try reader.read(searched, with: sink) } }
      // Whatever the reader left unread is still searched, and decoded as far as the budget goes.
      try windows.read(searched, origin: Value.Origin())
      _ = try outcome.get()
    }
  }

  private mutating func includeSidecars(of reader: any FormatReader) {
    for suffix in reader.sidecarSuffixes {
      guard let sidecar = unclaimedSidecars.removeValue(forKey: suffix) else { continue }
      do {
        try (nameOnDisk.isEmpty ? "" : sidecar.name).withBytes { name in
          switch try sidecar.open() {
          case .seekable(let source): try raw.include(source, name: name)
          case .sequential(let stream): try raw.include(sink.budget.charging(stream), origin: Value.Origin(file: name))
          }
        }
      } catch {
        let error = ReadError(error)
        sink.report(ReadError(error.reason, "\(sidecar.name): \(error)"))
      }
    }
  }
}
