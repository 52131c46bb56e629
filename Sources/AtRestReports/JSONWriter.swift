import AtRestSupport

/// Writes JSON, and hands it on a piece at a time, so that a large report is never in memory as a whole.
struct JSONWriter {
  typealias Output = (Bytes) throws -> Void

  private static let pieceSize = 64 << 10
  /// A few plain values share a line.
  private static let mostOnOneLine = 6

  private let buffer = ByteBuffer()

  static func text(of json: JSON, isIndented: Bool) -> String {
    var text = ""
    write(json, isIndented: isIndented) { text += $0.string }
    return text
  }

  /// Indented text ends with a newline. No piece ends inside a character.
  static func write(_ json: JSON, isIndented: Bool, to output: Output) rethrows {
    let writer = JSONWriter()
    try writer.write(json, depth: isIndented ? 0 : nil, to: output)
    if isIndented { writer.append("\n") }
    try writer.flush(to: output)
  }

  private func write(_ json: JSON, depth: Int?, to output: Output) rethrows {
    switch json {
    case .null: append("null")
    case .bool(let value): append(value ? "true" : "false")
    case .integer(let value): buffer.append(value.description)
    case .string(let value): append(quoted: value)
    case .array(let items):
      try write(count: items.count, isObject: false, depth: depth, to: output) { (nil, items[$0]) }
    case .list(let count, let element):
      try write(count: count, isObject: false, depth: depth, to: output) { (nil, element($0)) }
    case .object(let members):
      try write(count: members.count, isObject: true, depth: depth, to: output) { (members[$0].key, members[$0].value) }
    }
  }

  private func write(
    count: Int, isObject: Bool, depth: Int?, to output: Output, item: (Int) -> (key: String?, value: JSON)
  ) rethrows {
    let depth = count <= Self.mostOnOneLine && (0..<count).allSatisfy { item($0).value.isScalar } ? nil : depth
    append(isObject ? "{" : "[")
    for index in 0..<count {
      if index > 0 { append(depth == nil ? ", " : ",") }
      if let depth { startLine(depth: depth + 1) }
      let (key, value) = item(index)
      if let key {
        append(quoted: key)
        append(": ")
      }
      try write(value, depth: depth.map { $0 + 1 }, to: output)
      if buffer.count >= Self.pieceSize { try flush(to: output) }
    }
    if let depth { startLine(depth: depth) }
    append(isObject ? "}" : "]")
  }

  private func flush(to output: Output) rethrows {
    try output(buffer.bytes)
    buffer.removeAll()
  }

  private func startLine(depth: Int) {
    append("\n")
    for _ in 0..<depth { append("  ") }
  }

  private func append(_ text: StaticString) { buffer.append(Bytes(text)) }

  private func append(quoted text: String) {
    append("\"")
    defer { append("\"") }
    let isPlain = text.withBytes { bytes in
      // Most strings are names and words, in which nothing needs a second look.
      let rest = bytes.from(bytes.skip(from: 0) { $0 &- 0x3B < 0x44 ? $0 != "\\" : $0 &- 0x24 < 0x16 || $0 == " " })
      guard rest.isEmpty || (rest.isSafeToPrint && !rest.contains(0x22) && !rest.contains(0x5C)) else { return false }
      buffer.append(bytes)
      return true
    }
    guard !isPlain else { return }
    let quoted = String(decoding: text.utf8.flatMap { $0 == "\"" || $0 == "\\" ? [0x5C, $0] : [$0] }, as: UTF8.self)
    buffer.append(quoted.escaping { "\\u" + String($0.value | 0x10000, radix: 16).dropFirst() })
  }
}

extension JSON {
  fileprivate var isScalar: Bool {
    switch self {
    case .array, .list, .object: false
    default: true
    }
  }
}
