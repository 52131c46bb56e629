import AtRestSupport

/// The formats that can be read. A new one needs a line here and nothing else outside its own folder.
package final class FormatRegistry: Sendable {
  package static let standard = FormatRegistry(readers: allReaders(everyPicture: false), describers: describers)
  package static let readingEveryPicture = FormatRegistry(
    readers: allReaders(everyPicture: true), describers: describers, readsEveryPicture: true)
  /// For a second look at files whose pictures have been read already.
  package static let withoutPrograms = FormatRegistry(
    readers: standard.readers.filter { !$0.format.traits.contains(.needsProgram) }, describers: describers)

  /// Where two readers could know the same bytes, the one with the firmer test comes first.
  private static func allReaders(everyPicture: Bool) -> [any FormatReader] {
    [
      RealmReader.lookalikes, RealmReader.files, RealmReader.values,
      TarReader.files, TarReader.values,
      LevelDBLogReader(), LevelDBTableReader.files, LevelDBTableReader.startingWithZstd,
      NetworkCacheReader(),
      MMKVReader(),
      HiveReader(),
      SQLCipherReader.couchbase, SQLCipherReader.salted, SQLCipherReader.plainHeader, SQLCipherLogReader(),
      SQLiteReader(), SQLiteLogReader(),
      JSONReader(),
      BinaryPlistReader(), XMLPlistReader(),
      MarkupReader(),
      OpenStepReader.values, OpenStepReader.files,
      BinaryCookiesReader(),
      MarkedTextReader(), WideTextReader(),
      PictureReader(readsEveryPicture: everyPicture),
      PDFReader(),
      ZipReader(),
      XZReader(), LZMAReader(), Bzip2Reader(), ZstdReader(),
      LZFSEReader(), AppleLZ4Reader(),
      GzipReader(), ZlibReader(), RawDeflateReader(),
      PrivateKeyReader(),
      MessagePackReader.binary, MessagePackReader.textLike,
      ProtobufReader.binary, ProtobufReader.textLike,
    ]
  }

  private static let describers: [any FileDescriber] = [
    CachedBodyDescriber(),
    AsyncStorageDescriber(),
    CoreDataFileDescriber(),
    IndexedDBBlobDescriber(),
    NetworkCacheBodyDescriber(),
  ]

  package let sidecarSuffixes: [String]
  private let describers: [any FileDescriber]
  private let table: ReaderTable
  let readers: [any FormatReader]
  let readsEveryPicture: Bool
  private let undecoded: UndecodedContent

  package init(readers: [any FormatReader], describers: [any FileDescriber], readsEveryPicture: Bool = false) {
    self.readsEveryPicture = readsEveryPicture
    undecoded = UndecodedContent(includesEveryPicture: readsEveryPicture)
    self.readers = readers
    self.describers = describers
    table = ReaderTable(readers)
    sidecarSuffixes = Set(readers.flatMap(\.sidecarSuffixes)).sorted()
  }

  /// What a file's format is called, judged by its start.
  package func formatName(of store: Store) throws -> String {
    let limit = 64 << 10
    let head = try store.main.head(limit)
    defer { withExtendedLifetime(head) {} }
    guard head.count > 0 else { return "empty" }
    let probe = Probe(bytes: head.bytes, isComplete: head.count < limit)
    if let reader = table.reader(for: probe, store: store) { return reader.format.id }
    if let kind = undecoded.kind(of: head.bytes, store: store, isGuess: false) { return kind.name }
    return head.bytes.looksLikeText ? "text" : table.guess(for: probe)?.format.id ?? "binary"
  }

  package func leadingSteps(for store: Store) -> [OwnedStep] {
    describers.lazy.compactMap { $0.leadingSteps(for: store) }.first ?? []
  }
}
