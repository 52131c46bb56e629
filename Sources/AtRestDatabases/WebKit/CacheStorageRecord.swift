import AtRestReading
import AtRestSupport

/// A request and its response that a page or a service worker put in Cache Storage.
struct CacheStorageRecord {
  struct Request {
    let url: WebKitText
    /// Where its headers are in the header section.
    let headersOffset: Int
  }

  /// The request follows a time, a size and an enumeration, whose width depends on the release.
  private static let requestOffsets = [24, 17, 20]

  let file: CacheFile

  /// Needs only the start of the file.
  init?(_ bytes: Bytes) {
    guard let file = CacheFile(bytes), file.partition.bytes.equals("record"), file.identifier.bytes.startsWithUUID
    else { return nil }
    self.file = file
  }

  /// The key is random, so only the header section has the URL.
  var request: Request? {
    guard let section = try? file.sections().headers else { return nil }
    return Self.requestOffsets.firstResult { try? Self.request(in: section, at: $0) }
  }

  /// A URL, a timeout, the page's own URL and a method.
  private static func request(in section: Bytes, at offset: Int) throws -> Request? {
    var reader = try ByteReader(section, at: offset)
    let url = try reader.persistentText()
    try reader.skip(8)
    _ = try reader.persistentText()
    let method = try reader.persistentText()
    guard !url.bytes.isEmpty, !method.bytes.isEmpty else { return nil }
    return Request(url: url, headersOffset: reader.offset)
  }
}

extension Step {
  static var cacheStorage: StaticString { "cache-storage" }
}
