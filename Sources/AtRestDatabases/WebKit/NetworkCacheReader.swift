import AtRestModel
import AtRestReading
import AtRestSupport

/// A record of WebKit's network cache: its headers and its body, under its URL.
struct NetworkCacheReader: FormatReader {
  private typealias Header = (name: WebKitText, value: WebKitText)

  private static let mostHeaders: UInt64 = 1000
  private static let longestHeaderName = 256

  let format = Format("WebKit network cache record")
  var signature: Signature { .anyFile }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { NetworkCacheRecord(probe.bytes) != nil }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    guard let record = NetworkCacheRecord(bytes) else { return }
    let sections = try record.sections()
    try record.url.string.withBytes { url in
      try sink.at(.url(Step.webKit, url)) {
        try sink.at(.webKitPart("URL")) { try record.url.handOver(with: sink) }
        try sink.at(.webKitPart("partition")) { try record.partition.handOver(with: sink) }
        try read(headerSection: sections.headers, of: record, with: sink)
        if !sections.body.isEmpty {
          try sink.at(.webKitPart("response body")) { try sink.data(sections.body) }
        }
        if !sections.isWhole { sink.report(.damaged("\(format.id): its sizes do not add up to its length")) }
      }
    }
  }

  /// The section changes between releases, so its parts are found by their shape. The response's headers come first,
  /// and then those of the request that `Vary` names.
  private func read(headerSection bytes: Bytes, of record: NetworkCacheRecord, with sink: ValueSink) throws {
    var (offset, covered, isResponse) = (0, 0, record.isResponse)
    func readUncovered(upTo end: Int) throws {
      guard end > covered else { return }
      let value = Value(bytes.slice(covered, end), .bytes, origin: Value.Origin(offset: covered))
      try sink.at(.webKitPart("metadata")) {
        try sink.visit(value) { try sink.salvage(value, isText: false) }
      }
    }
    while offset < bytes.count {
      var reader = ByteReader(bytes.from(offset))
      if let headers = try headers(from: &reader, with: sink) {
        try readUncovered(upTo: offset)
        try sink.at(.webKitPart(isResponse ? "response header" : "request header")) {
          for (name, value) in headers { try name.asKey(with: sink) { try value.handOver(with: sink) } }
        }
        isResponse = false
      } else if let copy = try copy(of: record.url, from: &reader, with: sink) {
        try readUncovered(upTo: offset)
        try sink.at(.webKitPart("URL")) { try copy.handOver(with: sink) }
      } else {
        offset += 1
        continue
      }
      offset += reader.offset
      covered = offset
    }
    try readUncovered(upTo: bytes.count)
  }

  /// A count, and as many names and values. The reader moves only if they are there.
  private func headers(from reader: inout ByteReader, with sink: ValueSink) throws -> [Header]? {
    let count = reader.rest.littleEndian(UInt64.self, at: 0)
    guard (1...Self.mostHeaders).contains(count) else { return nil }
    var trial = reader
    try trial.skip(8)
    var headers: [Header] = []
    for _ in 0..<count {
      guard let name = try? trial.persistentText(), (1...Self.longestHeaderName).contains(name.bytes.count) else {
        return nil
      }
      try sink.budget.spend(visited: name.bytes.count)
      guard name.bytes.allSatisfy({ $0.isPrintable && $0 != " " || name.isWide && $0 == 0 }),
        let value = try? trial.persistentText()
      else { return nil }
      headers.append((name, value))
    }
    reader = trial
    return headers
  }

  private func copy(of url: WebKitText, from reader: inout ByteReader, with sink: ValueSink) throws -> WebKitText? {
    guard !url.bytes.isEmpty, reader.rest.littleEndian(UInt32.self, at: 0) == url.bytes.count else { return nil }
    try sink.budget.spend(visited: url.bytes.count)
    var trial = reader
    guard let text = try? trial.persistentText(), text.bytes == url.bytes else { return nil }
    reader = trial
    return text
  }
}
