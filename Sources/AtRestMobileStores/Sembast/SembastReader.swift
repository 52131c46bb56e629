import AtRestModel
import AtRestReading
import AtRestSupport

/// A database of Dart's sembast: a line of JSON for each write, of which a record's last one counts.
struct SembastReader: FormatReader {
  private static let format: StaticString = "sembast"
  private static let longestHeader = 64

  let format = Format("sembast", [.text, .database])
  let signature = Signature.firstCharacter("{")

  /// With a codec, the lines are in a form of the app's own.
  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    let start = probe.bytes.upTo(Self.longestHeader)
    guard start.starts(with: "{\"version\":"), let newline = start.firstIndex(of: 0x0A) else { return false }
    let header = start.upTo(newline)
    return header.firstIndex(of: Bytes("\"sembast\":")) != nil && header.firstIndex(of: Bytes("\"codec\"")) == nil
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    var lastLines: [SembastRecord.Identity: Int] = [:]
    try forEachLine(in: bytes) { line, number in
      try sink.budget.spend(visited: line.count)
      if let record = SembastRecord(line) { lastLines[record.identity] = number }
    }
    try forEachLine(in: bytes) { line, number in
      try sink.at(.position("text", "line", number)) {
        guard let record = SembastRecord(line) else { return try sink.data(line) }
        func readLine() throws {
          try sink.visit(Value(line, .text)) { try read(record, with: sink) }
        }
        let isLive = lastLines[record.identity] == number && !record.isTombstone
        if isLive { try readLine() } else { try sink.within(.deleted, readLine) }
      }
    }
  }

  private func forEachLine(in bytes: Bytes, _ body: (Bytes, Int) throws -> Void) throws {
    var start = 0
    var number = 1
    while start < bytes.count {
      let end = bytes.firstIndex(of: 0x0A, from: start) ?? bytes.count
      if end > start { try body(bytes.slice(start, end), number) }
      start = end + 1
      number += 1
    }
  }

  private func read(_ record: SembastRecord, with sink: ValueSink) throws {
    for (name, json) in record.members {
      try sink.entry(.key("json", name)) {
        guard name.equals("value") else { return try read(json: json, with: sink) }
        try at(record.identity, with: sink) { try read(json: json, with: sink) }
      }
    }
  }

  private func read(json: Bytes, with sink: ValueSink) throws {
    let rest = json.from(try JSONWalker.walk(json, with: sink).consumed)
    if !rest.isEmpty { try sink.data(rest) }
  }

  /// A string key names its value. A number only tells one record of a store from the next.
  private func at(_ identity: SembastRecord.Identity, with sink: ValueSink, _ body: () throws -> Void) throws {
    try sink.memory.withBuffer { names in
      Escaping.backslash.decode(SembastRecord.content(ofString: identity.store) ?? .empty, into: names)
      let endOfStore = names.count
      let name = SembastRecord.content(ofString: identity.key)
      if identity.key.count <= RowKey.longest {
        if name == nil { names.append(Bytes("key ")) }
        Escaping.backslash.decode(name ?? identity.key, into: names)
      }
      let store = names.bytes.upTo(endOfStore)
      let key = names.bytes.from(endOfStore)
      if name != nil && !key.isEmpty { return try sink.at(.key(Self.format, key, owner: store), body) }
      try sink.at(.part(Self.format, store.isEmpty ? Bytes("main store") : store, note: key), body)
    }
  }
}
