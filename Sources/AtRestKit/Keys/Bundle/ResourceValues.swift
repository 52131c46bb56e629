import AtRestReading
import AtRestSources
import AtRestSupport

/// Hands over the values of a property list, of JSON, or of any other format that has a reader.
final class ResourceValues: ValueVisitor {
  let wantsNumbers = false
  let wantsLeaves = false
  let longestMatch = 0

  private let collector: ConstantCollector

  init(into collector: ConstantCollector) {
    self.collector = collector
  }

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    // The key search decodes a value itself, and names the value as it is written.
    guard value.kind == .text || value.kind == .bytes, let step = cursor.trail.last, step.role != .encoding,
      Literal.lengths.contains(value.bytes.count)
    else { return nil }
    var literal = Literal(value.bytes, at: nil, value.isText ? .string : .bytes)
    literal.name = cursor.nameOfValue ?? .empty
    // The reader of the bundle asks the collector whether it is spent.
    try? collector.add(literal, trail: cursor.trail.map(OwnedStep.init))
    return nil
  }

  func leaf(_ value: Value, at cursor: Cursor) {}
}

/// Finds the values of text that no reader knows: a `.env` file, other settings, or a key on a line of its own.
enum SettingLines {
  static func find(in text: Bytes, fileName: Bytes, _ receive: Literal.Receiver) throws {
    func send(_ value: Bytes, named name: Bytes, _ kind: Literal.Kind = .string) throws {
      var literal = Literal(value, at: text.offset(of: value), kind)
      literal.name = name
      try receive(literal)
    }
    var start = 0
    while start < text.count {
      let end = text.firstIndex(of: UInt8(ascii: "\n"), from: start) ?? text.count
      let line = text.slice(start, end).trimmed
      start = end + 1
      let sign = line.skip(from: 0) { $0 != "=" && $0 != ":" }
      let value = line.from(sign + 1).trimmed
      // Base64 ends in equals signs.
      guard value.contains(where: { $0 != "=" }), let name = line.nameAssigned(before: sign + 1) else {
        try send(line, named: fileName)
        continue
      }
      try send(value.upTo(value.firstIndex(of: Bytes(" #")) ?? value.count).unwrapped, named: name)
      try send(value.unwrapped, named: name, .guess)
      try send(line, named: fileName, .guess)
    }
  }
}
