import AtRestReading
import AtRestSupport

/// Names a body of WebKit's network cache or of Cache Storage after its record's URL. Such a body is `<record>-blob`,
/// and may also have a hard link in `Blobs` that is named by its hash.
struct CacheBodyDescriber: FileDescriber {
  private struct Record {
    let url: String
    let bodyHash: String
    let isOfCacheStorage: Bool
  }

  private static let suffix = "-blob"
  private static let longestStart = 64 << 10

  func leadingSteps(for store: Store) -> [OwnedStep]? {
    let isLink = !store.path.hasSuffix(Self.suffix)
    guard let record = isLink ? record(ofLink: store) : record(ofBody: store.main, in: store.neighbours) else {
      return nil
    }
    let format = (record.isOfCacheStorage ? Step.cacheStorage : Step.webKit).description
    let steps = [
      OwnedStep(format: format, role: .url, name: record.url),
      OwnedStep(format: format, role: .part, name: "response body"),
    ]
    guard record.isOfCacheStorage else { return steps }
    let site = WebSite.ofCacheStorage(store) ?? ""
    return [OwnedStep(format: format, role: .part, name: CacheStorageReader.name.description, note: site)] + steps
  }

  private func record(ofLink store: Store) -> Record? {
    let folder = store.path.parentPath
    guard folder.lastPathPart == "Blobs" else { return nil }
    let (records, hash) = (folder.parentPath.appendingPath("Records/"), store.main.name.lowercased())
    // Only the records of bodies of the same size are opened. Several URLs can share one body.
    return store.neighbours.entries
      .filter { $0.size == store.main.size && $0.path.hasSuffix(Self.suffix) && $0.path.hasPrefix(records) }
      .compactMap { record(ofBody: $0, in: store.neighbours) }
      .filter { $0.bodyHash == hash }.min { $0.url < $1.url }
  }

  private func record(ofBody body: Entry, in files: FileSet) -> Record? {
    guard let head = try? files[String(body.path.dropLast(Self.suffix.count))]?.head(Self.longestStart) else {
      return nil
    }
    defer { withExtendedLifetime(head) {} }
    if let record = NetworkCacheRecord(head.bytes) {
      return Record(url: record.url.string, bodyHash: Hex.encode(record.file.bodyHash), isOfCacheStorage: false)
    }
    guard let record = CacheStorageRecord(head.bytes), let request = record.request else { return nil }
    return Record(url: request.url.string, bodyHash: Hex.encode(record.file.bodyHash), isOfCacheStorage: true)
  }
}
