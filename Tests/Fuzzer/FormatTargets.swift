import AtRestCiphers
import AtRestCodecs
import AtRestMatching
import AtRestSupport
import TestSupport

@testable import AtRestDatabases
@testable import AtRestFormats
@testable import AtRestKit
@testable import AtRestPictures
@testable import AtRestReading

extension Limits {
  /// Low, so that an input which expands reaches them quickly.
  static var fuzzing: Limits {
    var limits = Limits()
    (limits.layers, limits.decodedBytesFloor, limits.expansionRatio) = (8, 1 << 20, 8)
    return limits
  }
}

/// A search for one seed with only some of the readers, so that coverage stays on their format.
private struct Search {
  private let scanner: StoreScanner
  private let walker: StoreWalker

  init(_ matcher: Matcher, readers names: [String]) {
    let readers = FormatRegistry.standard.readers.filter { names.contains($0.format.id) }
    precondition(Set(readers.map(\.format.id)) == Set(names), "one of \(names) is no reader")
    let context = ReadContext(registry: FormatRegistry(readers: readers, describers: []), limits: .fuzzing)
    scanner = StoreScanner(matcher: matcher, context: context, listsWeakMatches: true)
    walker = StoreWalker(context: context, visitor: HitCollector(matcher: matcher, listsWeakMatches: true))
  }

  /// An encrypted store is read again with the keys that the tests use.
  func scan(_ files: [(path: String, bytes: [UInt8])]) {
    let stores = FileSet(files.map { Entry(path: $0.path, bytes: $0.bytes) }).stores()
    for store in stores {
      guard let lock = scanner.scan(store).summary.lock else { continue }
      for length in lock.keyLengths.sorted() {
        let key = StoreKey.raw((1...length).map(UInt8.init(truncatingIfNeeded:)))
        if lock.opens(key) { _ = scanner.scan(store, keys: StoreKeys(store: key)) }
      }
    }
  }

  /// Takes the input for a ciphertext, and for a plaintext, since a mutation would not get past a tag.
  func open(_ input: [UInt8]) {
    let key = [UInt8](1...32)
    let plaintext = Plaintext(seeds: ["secret".bytes])
    var keys = StoreKeys()
    keys.values = [(0, Passphrase(key, plaintext: plaintext))]
    if let raw = RawKey(key, plaintext: plaintext) { keys.values.append((1, raw)) }
    for bytes in [input, Sealer().cbc(input, key: key), Sealer().ecb(input, key: key)] {
      let store = FileSet([Entry(path: "file", bytes: bytes)]).stores()[0]
      let places = scanner.scan(store).summary.opaque.places
      key.withBytes { key in
        _ = AESSieve(places, plaintext: plaintext, ivs: IVCandidates()).places(for: key)
        _ = ChaChaSieve(places).places(for: key)
      }
      _ = scanner.scan(store, keys: keys)
    }
  }

  func walk(_ bytes: Bytes, _ body: (ValueSink) throws -> Void) {
    _ = walker.walk(storedSize: bytes.count, body)
  }
}

/// Fails where a walk with a sieve finds other things than the plain walk.
private struct SieveComparison {
  private let scanners: [StoreScanner]

  init(_ matcher: Matcher) {
    scanners = [true, false].map { sieves in
      let context = ReadContext(registry: .withoutPrograms, limits: .fuzzing, sieves: sieves)
      return StoreScanner(matcher: matcher, context: context, listsWeakMatches: true)
    }
  }

  func compare(_ files: [(path: String, bytes: [UInt8])]) {
    for store in FileSet(files.map { Entry(path: $0.path, bytes: $0.bytes) }).stores() {
      let results = scanners.map { $0.scan(store) }
      // The sieve saves work, and so may get further before a limit.
      guard !results.contains(where: { $0.problems.contains { $0.error.reason == .limit } }) else { continue }
      let found = results.map { result in
        result.hits.sightings.map { "\($0.rule.id) \($0.trail.location) \($0.copies)" }
          + result.summary.opaque.places.map { "\($0.trail.location) \($0.count)" }
          + result.problems.map(\.error.description)
      }
      precondition(found[0] == found[1], "the sieve gives \(found[0]), and the plain walk \(found[1])")
    }
  }
}

extension FuzzTarget {
  static func formats() throws -> [FuzzTarget] {
    let matcher = try Matcher(seeds: [Seed(name: "token", value: "secret"), Seed(name: "pin", value: "4471")])
    let detecting = try Matcher(seeds: [], detectors: Detector.builtIn)

    /// `sealed` puts the input behind valid checksums, which a mutation would not get past.
    func reader(
      _ name: String, _ readers: String..., sealed: ((Bytes) -> [(path: String, bytes: [UInt8])])? = nil
    ) -> FuzzTarget {
      let search = Search(matcher, readers: readers)
      return FuzzTarget(name, corpus: readers) { input in
        search.scan(FuzzCorpus.files(in: input))
        if let sealed { search.scan(sealed(input)) }
      }
    }

    /// A format that is only ever a value in a database.
    func value(_ name: String, _ body: @escaping (Bytes, ValueSink) throws -> Void) -> FuzzTarget {
      let search = Search(matcher, readers: [])
      return FuzzTarget(name, corpus: ["blob"]) { input in
        let bytes = FuzzCorpus.files(in: input)[0].bytes
        bytes.withBytes { bytes in search.walk(bytes) { try body(bytes, $0) } }
      }
    }

    let detection = Search(detecting, readers: ["JSON"])
    let signatures = Search(matcher, readers: [])
    let seeds = [Seed(name: "token", value: "Tamarind4471kestrel"), Seed(name: "word", value: "secret")]
    let comparison = SieveComparison(try Matcher(seeds: seeds, detectors: Detector.builtIn))
    return [
      FuzzTarget("sieve", corpus: ["JSON", "text", "binary property list", "SQLite"]) { input in
        comparison.compare(FuzzCorpus.files(in: input))
      },
      reader("binary-plist", "binary property list"),
      reader("xml-plist", "XML property list"),
      reader("openstep-plist", "OpenStep property list"),
      reader("markup", "XML or HTML"),
      reader("cookies", "binary cookies"),
      reader("sqlite", "SQLite", "SQLite write-ahead log"),
      reader("sqlcipher", "SQLCipher", "SQLCipher write-ahead log"),
      reader("realm", "Realm"),
      reader("mmkv", "MMKV", sealed: sealedInMMKV),
      reader("hive", "Hive", sealed: sealedInHive),
      reader("leveldb", "LevelDB log", "LevelDB table", sealed: sealedInLevelDB),
      reader("protobuf-messagepack", "protobuf", "MessagePack"),
      reader("zip-tar", "zip", "tar", "gzip"),
      reader("apple-compression", "LZFSE", "LZ4"),
      reader("lz4-zstd", "LZ4 frame", "Mozilla LZ4", "zstd"),
      reader("lz-string", "lz-string"),
      reader("xlog", "xlog"),
      reader("bson", "BSON"),
      reader("multipart", "multipart"),
      reader("sembast", "sembast"),
      reader("webkit-cache", "WebKit network cache record", "WebKit Cache Storage record"),
      reader("private-key", "private key or PKCS#12"),
      FuzzTarget("undecoded", corpus: UndecodedFormat.all.map(\.name)) { signatures.scan(FuzzCorpus.files(in: $0)) },
      FuzzTarget("ciphertext", corpus: ["ciphertext"]) { signatures.open(FuzzCorpus.files(in: $0)[0].bytes) },
      value("couchbase", readCouchbase),
      value("indexeddb", readIndexedDB),
      value("full-text", readFullTextLeaf),
      value("url-cache") {
        try CachedMessage($0)?.handOver(as: $0.count % 2 == 0 ? .request : .response, url: "", with: $1)
      },
      FuzzTarget("texture", corpus: ["picture"]) { try decodeTexture(FuzzCorpus.files(in: $0)[0].bytes) },
      FuzzTarget("bitmap", corpus: ["picture"]) { try decodeBitmap(FuzzCorpus.files(in: $0)[0].bytes) },
      FuzzTarget("snappy", corpus: ["blob"], run: decompressSnappy),
      FuzzTarget("json-text", corpus: ["JSON", "text"]) { detection.scan(FuzzCorpus.files(in: $0)) },
      reader("wide-text", "text", "UTF-16 or UTF-32 text"),
    ]
  }
}

private func sealedInMMKV(_ input: Bytes) -> [(path: String, bytes: [UInt8])] {
  var builder = MMKVBuilder()
  builder.set("key", encoded: input.upTo(1024).array)
  return builder.files()
}

private func sealedInHive(_ input: Bytes) -> [(path: String, bytes: [UInt8])] {
  var builder = HiveBuilder()
  builder.put("key", HiveValue(type: input[0], input.from(1).array))
  return [("box.hive", builder.bytes)]
}

/// The input as a whole batch, and as a key and a value, which reaches the Firestore readers.
private func sealedInLevelDB(_ input: Bytes) -> [(path: String, bytes: [UInt8])] {
  let keyLength = Int(input[0])
  var log = LevelDBBuilder.log([(input.slice(1, 1 + keyLength).array, input.from(1 + keyLength).array)])
  LevelDBBuilder.append(record: input.array, to: &log)
  return [("db/000003.log", log)]
}

private func readCouchbase(_ bytes: Bytes, _ sink: ValueSink) throws {
  let walker = FleeceWalker(sharedKeys: SharedKeys(bytes), sink: sink)
  try sink.tolerating { try Fleece(root: bytes).map { try walker.walk($0) } }
  var tree = RevisionTree(bytes)
  while try tree?.next() != nil {}
}

private func readIndexedDB(_ bytes: Bytes, _ sink: ValueSink) throws {
  try sink.tolerating { try ScriptValueWalker.read(bytes, with: sink) }
  guard let key = IndexedDBKey(bytes) else { return }
  try sink.memory.withBuffer(key.appendLabel)
  try key.handOver(from: IndexedDBKeyPath(bytes), orAs: "key", with: sink)
}

private func readFullTextLeaf(_ bytes: Bytes, _ sink: ValueSink) throws {
  for version in [FullTextIndex.Version.fts3, .fts5] {
    for definition in ["(body)", "(body, detail=none, order=desc)"] {
      let leaf = FullTextLeaf(bytes: bytes, index: FullTextIndex(name: "t", version: version, definition: definition))
      try leaf.forEachTerm(with: sink) { _, list in _ = leaf.postings(in: list) }
      _ = leaf.postings(in: leaf.continuedList)
    }
  }
}

private func decodeTexture(_ file: [UInt8]) throws {
  try file.withBytes { bytes in
    guard Texture.hasSignature(bytes) else { return }
    let texture = try Texture(bytes)
    if texture.size.pixelCount <= 1 << 16 { _ = try texture.decode(texture.blocks()) }
  }
}

private func decodeBitmap(_ file: [UInt8]) throws {
  try file.withBytes { bytes in
    let bitmap = try Bitmap(bytes)
    if bitmap.size.pixelCount <= 1 << 16 { _ = try bitmap.decode() }
  }
}

private func decompressSnappy(_ block: Bytes) throws {
  try ByteBuffer().append(atMost: Snappy.decompressedSize(of: block)) { try Snappy.decompress(block, into: $0) }
}
