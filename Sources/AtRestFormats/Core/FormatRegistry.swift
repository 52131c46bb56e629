import AtRestSupport

/// The formats that can be read. A new one needs a line here and nothing else outside its own folder.
package final class FormatRegistry: Sendable {
  package static let standard = FormatRegistry(readers: readers(everyPicture: false), describers: describers)
  package static let readingEveryPicture = FormatRegistry(readers: readers(everyPicture: true), describers: describers)

  /// Where two readers could know the same bytes, the one with the firmer test comes first.
  private static func readers(everyPicture: Bool) -> [any FormatReader] {
    [
      RealmReader.lookalikes, RealmReader.files, RealmReader.values,
      TarReader.files, TarReader.values,
      LevelDBLogReader(), LevelDBTableReader.files, LevelDBTableReader.startingWithZstd,
      NetworkCacheReader(),
      MMKVReader(),
      HiveReader(),
      SQLCipherReader.salted, SQLCipherReader.plainHeader, SQLCipherLogReader(),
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
      XZReader(), Bzip2Reader(), ZstdReader(),
      LZFSEReader(), AppleLZ4Reader(),
      GzipReader(), ZlibReader(), RawDeflateReader(),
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
  private let byFirstByte: [[any FormatReader]]
  /// Whether a byte has readers, which spares most values a look at the arrays.
  private let isFirstByte: [Bool]
  private let forFiles: [any FormatReader]
  private let guesses: [any FormatReader]

  package init(readers: [any FormatReader], describers: [any FileDescriber]) {
    var byFirstByte = [[any FormatReader]](repeating: [], count: 256)
    var (forFiles, guesses) = ([any FormatReader](), [any FormatReader]())
    for reader in readers {
      switch reader.signature {
      case .firstByte(let bytes): for byte in bytes { byFirstByte[Int(byte)].append(reader) }
      case .anyFile: forFiles.append(reader)
      case .anyBinary, .guess: guesses.append(reader)
      }
    }
    (self.byFirstByte, self.forFiles, self.guesses) = (byFirstByte, forFiles, guesses)
    self.describers = describers
    isFirstByte = byFirstByte.map { !$0.isEmpty }
    sidecarSuffixes = Set(readers.flatMap(\.sidecarSuffixes)).sorted()
  }

  @inline(__always) func hasReaders(forFirstByte byte: UInt8) -> Bool { isFirstByte[Int(byte)] }

  /// The reader that knows the bytes by a signature or as a file.
  func reader(for probe: Probe, store: Store?) -> (any FormatReader)? {
    for reader in byFirstByte[Int(probe.bytes[0])] where reader.recognizes(probe, store: store) { return reader }
    return store == nil ? nil : forFiles.first { $0.recognizes(probe, store: store) }
  }

  func guess(for probe: Probe) -> (any FormatReader)? {
    guesses.first { $0.recognizes(probe, store: nil) }
  }

  /// What a file's format is called, judged by its start.
  package func formatName(of store: Store) throws -> String {
    let limit = 64 << 10
    let head = try store.main.head(limit)
    defer { withExtendedLifetime(head) {} }
    guard head.count > 0 else { return "empty" }
    let probe = Probe(bytes: head.bytes, isComplete: head.count < limit)
    return reader(for: probe, store: store)?.name
      ?? (head.bytes.looksLikeText ? "text" : guess(for: probe)?.name ?? "binary")
  }

  package func leadingSteps(for store: Store) -> [OwnedStep] {
    describers.lazy.compactMap { $0.leadingSteps(for: store) }.first ?? []
  }
}
