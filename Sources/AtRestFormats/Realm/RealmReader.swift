import AtRestModel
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

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    RealmCommit.hasSignature(probe.bytes) || RealmEncryption.hasSigns(probe.bytes)
  }

  func read(_ bytes: Bytes, store: Store?, with traversal: Traversal) throws {
    if RealmCommit.hasSignature(bytes) { return try readPlain(bytes, with: traversal) }
    guard let key = traversal.key(for: RealmEncryption.lock(of: bytes), appearance: "an encrypted Realm") else {
      return
    }
    try traversal.holding(bytes.count) {
      let plain = ByteBuffer(capacity: bytes.count)
      defer { withExtendedLifetime(plain) {} }
      let isSound = try RealmEncryption.decrypt(bytes, with: key, into: plain)
      if !isSound { traversal.report(.damaged("Realm: some encrypted pages are cut short or fail their check")) }
      let value = Value(plain.bytes, .bytes)
      try traversal.visit(value) {
        do {
          try readPlain(plain.bytes, isSound: isSound, with: traversal)
        } catch let error as ReadError {
          traversal.report(ReadError(error.reason, "\(format.id): \(error)"))
          try traversal.decodeUnstructured(value, isText: false)
        }
      }
    }
  }

  private func readPlain(_ file: Bytes, isSound: Bool = true, with traversal: Traversal) throws {
    guard let commit = try RealmCommit.current(in: file) else {
      // There is no free list either, but a first commit may have been interrupted.
      return try Carver(traversal: traversal).read(Value(file, .bytes))
    }
    let walker = RealmWalker(commit, with: traversal)
    var areLiveBytesKnown = true
    try traversal.keepingSpansLive(in: file) {
      do {
        for range in try commit.rangesInUse(paying: traversal) {
          traversal.includeLive(
            file.slice(range.lowerBound, range.upperBound), at: Value.Origin(offset: range.lowerBound))
        }
      } catch is ReadError {
        // The search for remnants meets the same damage, and lists it.
        areLiveBytesKnown = false
      }
    } values: {
      try walker.read()
    }
    if walker.isComplete && isSound && areLiveBytesKnown { traversal.liveValuesAreComplete() }
    try walker.tolerating {
      var remnants = try RealmRemnants(of: commit, with: traversal)
      try remnants.read()
    }
  }
}
