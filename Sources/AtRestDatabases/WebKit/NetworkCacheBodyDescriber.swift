import AtRestReading
import AtRestSupport

/// Names a body of WebKit's network cache after its record's URL. Such a body is `<record>-blob`, and also has a hard
/// link in `Blobs` that is named by its hash.
struct NetworkCacheBodyDescriber: FileDescriber {
  private static let suffix = "-blob"
  private static let longestKey = 64 << 10

  func leadingSteps(for store: Store) -> [OwnedStep]? {
    let url =
      store.path.hasSuffix(Self.suffix) ? record(ofBody: store.main, in: store.neighbours)?.url : url(ofLink: store)
    return url.map {
      [OwnedStep(format: Step.webKit.description, role: .url, name: $0), OwnedStep(.webKitPart("response body"))]
    }
  }

  private func url(ofLink store: Store) -> String? {
    let folder = store.path.parentPath
    guard folder.lastPathPart == "Blobs" else { return nil }
    let (records, hash) = (folder.parentPath.appendingPath("Records/"), store.main.name.lowercased())
    // Only the records of bodies of the same size are opened. Several URLs can share one body.
    return store.neighbours.entries
      .filter { $0.size == store.main.size && $0.path.hasSuffix(Self.suffix) && $0.path.hasPrefix(records) }
      .compactMap { record(ofBody: $0, in: store.neighbours) }
      .filter { $0.bodyHash == hash }.map(\.url).min()
  }

  private func record(ofBody body: Entry, in files: FileSet) -> (url: String, bodyHash: String)? {
    guard let head = try? files[String(body.path.dropLast(Self.suffix.count))]?.head(Self.longestKey) else {
      return nil
    }
    return withExtendedLifetime(head) {
      NetworkCacheRecord(head.bytes).map { ($0.url.string, Hex.encode($0.bodyHash)) }
    }
  }
}
