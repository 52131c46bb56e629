import AtRestSupport

/// Reading whole stores and streams, of any size, in bounded memory.
extension Traversal {
  /// A file or stream that is being read.
  struct Input {
    /// Nil for a stream that is no file.
    var store: Store?
    /// The name of the file on disk, or empty inside an archive or a decompressor.
    var physicalName = Bytes.empty

    var origin: Value.Origin { Value.Origin(file: physicalName) }
  }

  /// Walks a store on a fresh budget, and returns what got in the way.
  package func walk(_ store: Store, key: StoreKey? = nil) -> [ReadProblem] {
    storeKey = key
    defer { storeKey = nil }
    return walk(storedSize: store.storedSize) { try read(store, isOnDisk: true) }
  }

  /// Walks one value, such as a file's name, on a fresh budget.
  package func walk(_ value: Value) -> [ReadProblem] {
    walk(storedSize: value.bytes.count) { try visit(value) }
  }

  /// Walks whatever `body` hands over, on a fresh budget.
  package func walk(storedSize: Int, _ body: () throws -> Void) -> [ReadProblem] {
    budget = Budget(storedSize: storedSize, limits: context.limits)
    (problems, remarks) = ([], StoreRemarks())
    do { try body() } catch { report(ReadError(error)) }
    return problems
  }

  /// Hands over a file inside an archive, with its sidecars.
  package func member(_ store: Store) throws {
    try read(store, isOnDisk: false)
  }

  /// Hands over what a decompressor or a decryptor produces.
  package func stream(_ stream: any ByteStream) throws {
    try read(charging(stream), as: Input())
  }

  private func charging(_ stream: any ByteStream) -> any ByteStream {
    ClosureStream { [unowned self] buffer in
      let count = try stream.read(into: buffer)
      try budget.decode(byteCount: count)
      return count
    }
  }

  private func read(_ store: Store, isOnDisk: Bool) throws {
    var unclaimed = store.sidecars
    // The main file's failure must not keep its sidecars from being searched.
    let outcome = Result {
      try (isOnDisk ? store.main.name : "").withBytes { name in
        let input = Input(store: store, physicalName: name)
        switch try store.main.open() {
        case .seekable(let source): try read(source, as: input, unclaimed: &unclaimed)
        case .sequential(let stream): try read(charging(stream), as: input, unclaimed: &unclaimed)
        }
      }
    }
    for (_, sidecar) in unclaimed.sorted(by: { $0.key < $1.key }) {
      let alone = Store(main: sidecar, sidecars: [:], neighbours: store.neighbours)
      try sidecar.name.withBytes { name in
        try unpaid(at: .part("sidecar", name)) { try read(alone, isOnDisk: isOnDisk) }
      }
    }
    try outcome.get()
  }

  /// Like `at`, but it goes on when the budget is spent, because raw bytes are searched regardless.
  private func unpaid(at step: Step, _ body: () throws -> Void) throws {
    let depth = trail.count
    try? push(step)
    defer { unwind(toDepth: depth) }
    do { try body() } catch { report(ReadError(error)) }
  }

  private func read(_ stream: any ByteStream, as input: Input) throws {
    var none: [String: Entry] = [:]
    try read(stream, as: input, unclaimed: &none)
  }

  private func read(_ source: any ByteSource, as input: Input, unclaimed: inout [String: Entry]) throws {
    guard source.size > Self.windowSize else {
      if let memory = source as? MemorySource { return try readWhole(memory.bytes, as: input, unclaimed: &unclaimed) }
      return try read(SourceStream(source), as: input, unclaimed: &unclaimed)
    }
    let reader = try withBuffer { head in
      try source.read(at: 0, count: 64 << 10, appendingTo: head)
      return readers.reader(for: Probe(bytes: head.bytes, isComplete: false), store: input.store)
    }
    guard let reader = reader as? any SeekingReader else {
      return try read(SourceStream(source), as: input, size: source.size, unclaimed: &unclaimed)
    }
    var wasRead = false
    try withRawValue(input) {
      try includeRaw(source, name: input.physicalName)
      includeSidecars(of: reader, in: input, unclaimed: &unclaimed)
      wasRead = try attempt(reader) { try reader.read(source, store: input.store, with: self) }
      if !wasRead { try readWindows(of: SourceStream(source), origin: input.origin) }
    }
  }

  private func read(
    _ stream: any ByteStream, as input: Input, size: Int? = nil, unclaimed: inout [String: Entry]
  ) throws {
    let stream = DeferringStream(stream)
    try withBuffer { buffer in
      guard try stream.fill(buffer, to: Self.windowSize + 1) else {
        return try readWhole(buffer.bytes, as: input, unclaimed: &unclaimed)
      }
      let probe = Probe(bytes: buffer.bytes, isComplete: false)
      let known = readers.reader(for: probe, store: input.store)
      if known == nil { reportIfUndecoded(buffer.bytes, store: input.store) }
      let reader = known ?? (buffer.bytes.looksLikeText ? nil : readers.guess(for: probe))
      if let reader = reader as? any StreamingReader {
        try readStreaming(stream.resumed(after: buffer.bytes), with: reader, as: input)
      } else if let reader {
        try readBuffered(stream, after: buffer, size: size, for: reader, as: input, unclaimed: &unclaimed)
      } else {
        try readWindows(of: stream.resumed(after: buffer.bytes), origin: input.origin)
      }
    }
    if let failure = stream.failure { throw failure }
  }

  private func readWhole(_ bytes: Bytes, as input: Input, unclaimed: inout [String: Entry]) throws {
    let value = Value(bytes, .bytes, origin: input.origin)
    guard !unclaimed.isEmpty,
      let reader = readers.reader(for: Probe(bytes: bytes, isComplete: true), store: input.store)
    else {
      return try visit(value) { try decode(value, store: input.store) }
    }
    try withRawValue(input, bytes: bytes) {
      includeSidecars(of: reader, in: input, unclaimed: &unclaimed)
      try decode(value, store: input.store)
    }
  }

  /// Holds large content in memory for a reader that needs it whole, or falls back on windows.
  private func readBuffered(
    _ stream: DeferringStream, after start: ByteBuffer, size: Int?, for reader: any FormatReader, as input: Input,
    unclaimed: inout [String: Entry]
  ) throws {
    func fallBack(after bytes: Bytes) throws {
      if !reader.format.traits.contains(.text) {
        report(ReadError(.limit, "\(reader.format.id): \(tooLargeToHold())"))
      }
      try readWindows(of: stream.resumed(after: bytes), origin: input.origin)
    }
    let room = size ?? largeBytesAvailable
    guard room > Self.windowSize, room <= largeBytesAvailable else { return try fallBack(after: start.bytes) }
    try holding(room) {
      let whole = ByteBuffer(start.bytes)
      defer { withExtendedLifetime(whole) {} }
      guard try !stream.fill(whole, to: room + 1) else { return try fallBack(after: whole.bytes) }
      // Gives back what a stream of unknown length did not need, for the formats nested in it.
      let spare = room - whole.count
      largeBytesHeld -= spare
      defer { largeBytesHeld += spare }
      try readWhole(whole.bytes, as: input, unclaimed: &unclaimed)
    }
  }

  private func readStreaming(_ stream: any ByteStream, with reader: any StreamingReader, as input: Input) throws {
    try withRawValue(input) {
      let searched = searchingRaw(stream, origin: input.origin)
      let outcome = Result { try attempt(reader) { try reader.read(searched, with: self) } }
      // Whatever the reader left unread is still searched, and decoded as far as the budget goes.
      try readWindows(of: searched, origin: Value.Origin())
      _ = try outcome.get()
    }
  }

  private func includeSidecars(of reader: any FormatReader, in input: Input, unclaimed: inout [String: Entry]) {
    for suffix in reader.sidecarSuffixes {
      guard let sidecar = unclaimed.removeValue(forKey: suffix) else { continue }
      do {
        try (input.physicalName.isEmpty ? "" : sidecar.name).withBytes { name in
          switch try sidecar.open() {
          case .seekable(let source): try includeRaw(source, name: name)
          case .sequential(let stream): try drain(searchingRaw(charging(stream), origin: Value.Origin(file: name)))
          }
        }
      } catch {
        let error = ReadError(error)
        report(ReadError(error.reason, "\(sidecar.name): \(error)"))
      }
    }
  }
}

/// Turns an error into the end of the stream and keeps it for later, so that what came before is still read.
private final class DeferringStream: ByteStream {
  private let stream: any ByteStream
  private(set) var failure: (any Error)?

  init(_ stream: any ByteStream) {
    self.stream = stream
  }

  func read(into buffer: MutableBytes) -> Int {
    guard failure == nil else { return 0 }
    do {
      return try stream.read(into: buffer)
    } catch {
      failure = error
      return 0
    }
  }

  /// The whole stream again, given the bytes that were already taken from it.
  func resumed(after taken: Bytes) -> any ByteStream {
    var taken = taken
    return ClosureStream { buffer in
      guard !taken.isEmpty else { return self.read(into: buffer) }
      let count = buffer.copy(from: taken)
      taken = taken.from(count)
      return count
    }
  }
}
