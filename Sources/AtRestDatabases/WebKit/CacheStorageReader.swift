import AtRestModel
import AtRestReading
import AtRestSupport

/// A record of a web view's Cache Storage: its headers and its body, under its site and its URL.
struct CacheStorageReader: FormatReader {
  static let name: StaticString = "Cache Storage"

  let format = Format("WebKit Cache Storage record")
  var signature: Signature { .anyFile }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { CacheStorageRecord(probe.bytes) != nil }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    guard let record = CacheStorageRecord(bytes) else { return }
    let sections = try record.file.sections()
    guard let request = record.request else { throw ReadError.damaged("it does not start with a request") }
    let headers = CacheHeaderSection(bytes: sections.headers, url: request.url, format: Step.cacheStorage, sink: sink)
    try (store.flatMap(WebSite.ofCacheStorage) ?? "").withBytes { site in
      try request.url.string.withBytes { url in
        try sink.at(all: [.part(Step.cacheStorage, Bytes(Self.name), note: site), .url(Step.cacheStorage, url)]) {
          try headers.read { $0 == request.headersOffset }
          try sections.readBody(of: format, steps: Step.cacheStorage, with: sink)
        }
      }
    }
  }
}
