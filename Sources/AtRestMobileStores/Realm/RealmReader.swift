import AtRestModel
import AtRestReading
import AtRestSupport

/// A Realm database, plain or encrypted: every live object, and then whatever is left of earlier ones.
struct RealmReader: FormatReader {
  // A Realm starts with an offset or a counter, so it has no first byte to be known by.
  static let files = RealmReader(subject: .files)
  static let values = RealmReader(subject: .values)
  /// By chance that number can pass for a zlib header or the start of a text format. This goes before their readers.
  static let lookalikes = RealmReader(subject: .lookalikes)

  private enum Subject {
    case files, values, lookalikes
  }

  private let subject: Subject

  var signature: Signature {
    switch subject {
    case .files: .anyFile
    case .values: .anyBinary
    case .lookalikes: .firstByte((0...7).map { $0 << 4 | 8 } + Array("{[<\"/ \t\r\n".utf8))
    }
  }

  let format = Format("Realm", .database)

  func mayKnowShortValue(startingWith byte: UInt8) -> Bool { false }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    RealmCommit.hasSignature(probe.bytes) || RealmEncryption.hasSigns(probe.bytes)
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    if RealmCommit.hasSignature(bytes) { return try readPlain(bytes, with: sink) }
    guard let key = sink.files.key(for: RealmEncryption.lock(of: bytes), appearance: "an encrypted Realm") else {
      return
    }
    try sink.memory.holding(bytes.count) {
      let plain = ByteBuffer(capacity: bytes.count)
      defer { withExtendedLifetime(plain) {} }
      let isSound = try RealmEncryption.decrypt(bytes, with: key, into: plain)
      if !isSound { sink.report(.damaged("Realm: some encrypted pages are cut short or fail their check")) }
      let value = Value(plain.bytes, .bytes)
      try sink.visit(value) {
        do {
          try readPlain(plain.bytes, isSound: isSound, with: sink)
        } catch let error as ReadError {
          sink.report(ReadError(error.reason, "\(format.id): \(error)"))
          try sink.salvage(value, isText: false)
        }
      }
    }
  }

  private func readPlain(_ file: Bytes, isSound: Bool = true, with sink: ValueSink) throws {
    guard let commit = try RealmCommit.current(in: file) else {
      // There is no free list either, but a first commit may have been interrupted.
      return try Carver(sink: sink).read(Value(file, .bytes))
    }
    let walker = RealmWalker(commit, with: sink)
    var areLiveBytesKnown = true
    try sink.live.keepingSpans(in: file) {
      do {
        for range in try commit.rangesInUse(paying: sink) {
          sink.live.include(
            file.slice(range.lowerBound, range.upperBound), at: Value.Origin(offset: range.lowerBound))
        }
      } catch is ReadError {
        // The search for remnants meets the same damage, and lists it.
        areLiveBytesKnown = false
      }
    } values: {
      try walker.read()
    }
    if walker.isComplete && isSound && areLiveBytesKnown { sink.live.valuesAreComplete() }
    try walker.tolerating {
      var remnants = try RealmRemnants(of: commit, with: sink)
      try remnants.read()
    }
  }
}
