import AtRestReading
import AtRestSupport

/// Hands over the header section of a cache record. It changes between releases, so its parts are found by their shape.
struct CacheHeaderSection {
  private typealias Header = (name: WebKitText, value: WebKitText)

  private static let mostHeaders: UInt64 = 1000
  private static let longestHeaderName = 256

  let bytes: Bytes
  let url: WebKitText
  /// Of the steps.
  let format: StaticString
  let sink: ValueSink

  /// `isOfRequest` is asked about each list of headers in turn, by its offset.
  func read(isOfRequest: (Int) -> Bool) throws {
    var offset = 0
    var covered = 0
    while offset < bytes.count {
      var reader = ByteReader(bytes.from(offset))
      if let headers = try headers(from: &reader) {
        try readMetadata(covered..<offset)
        try at(isOfRequest(offset) ? "request header" : "response header") {
          for (name, value) in headers { try name.asKey(with: sink) { try value.handOver(with: sink) } }
        }
      } else if let copy = try copyOfURL(from: &reader) {
        try readMetadata(covered..<offset)
        try at("URL") { try copy.handOver(with: sink) }
      } else {
        offset += 1
        continue
      }
      offset += reader.offset
      covered = offset
    }
    try readMetadata(covered..<bytes.count)
  }

  private func at(_ name: StaticString, _ body: () throws -> Void) throws {
    try sink.at(.part(format, Bytes(name)), body)
  }

  private func readMetadata(_ range: Range<Int>) throws {
    guard !range.isEmpty else { return }
    let origin = Value.Origin(offset: range.lowerBound)
    let value = Value(bytes.slice(range.lowerBound, range.upperBound), .bytes, origin: origin)
    try at("metadata") {
      try sink.visit(salvaging: value, isText: false)
    }
  }

  /// A count, and as many names and values. The reader moves only if they are there.
  private func headers(from reader: inout ByteReader) throws -> [Header]? {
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

  private func copyOfURL(from reader: inout ByteReader) throws -> WebKitText? {
    guard !url.bytes.isEmpty, reader.rest.littleEndian(UInt32.self, at: 0) == url.bytes.count else { return nil }
    try sink.budget.spend(visited: url.bytes.count)
    var trial = reader
    guard let text = try? trial.persistentText(), text.bytes == url.bytes else { return nil }
    reader = trial
    return text
  }
}
