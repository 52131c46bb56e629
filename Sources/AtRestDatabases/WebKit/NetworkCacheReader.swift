import AtRestModel
import AtRestReading
import AtRestSupport

/// A record of WebKit's network cache: its headers and its body, under its URL.
struct NetworkCacheReader: FormatReader {
  let format = Format("WebKit network cache record")
  var signature: Signature { .anyFile }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { NetworkCacheRecord(probe.bytes) != nil }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    guard let record = NetworkCacheRecord(bytes) else { return }
    let sections = try record.file.sections()
    try record.url.string.withBytes { url in
      try sink.at(.url(Step.webKit, url)) {
        try sink.at(.webKitPart("URL")) { try record.url.handOver(with: sink) }
        try sink.at(.webKitPart("partition")) { try record.file.partition.handOver(with: sink) }
        // The response's headers come first, and then those of the request that `Vary` names.
        var isPastResponse = !record.isResponse
        try CacheHeaderSection(bytes: sections.headers, url: record.url, format: Step.webKit, sink: sink).read { _ in
          defer { isPastResponse = true }
          return isPastResponse
        }
        try sections.readBody(of: format, steps: Step.webKit, with: sink)
      }
    }
  }
}
