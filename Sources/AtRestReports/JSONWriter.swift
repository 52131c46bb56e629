import AtRestSupport

/// Writes JSON, and hands it on a piece at a time, so that a large report is never in memory as a whole.
final class JSONWriter {
  typealias Output = (Bytes) throws -> Void

  /// A list or an object that is still open.
  private struct Level {
    let start: Int
    let closingBracket: UInt8
    var count = 0
    /// A few plain values share a line.
    var fitsOnOneLine = true
  }

  private static let pieceSize = 64 << 10
  private static let mostOnOneLine = 6

  private let buffer = ByteBuffer()
  private let isIndented: Bool
  private let output: Output
  @exclusivity(unchecked) private var levels: [Level] = []

  private init(isIndented: Bool, output: @escaping Output) {
    self.isIndented = isIndented
    self.output = output
  }

  static func text(of json: JSON, isIndented: Bool) -> String {
    var text = ""
    do {
      try write(json, isIndented: isIndented) { text += $0.string }
    } catch {
      preconditionFailure("only an output throws")
    }
    return text
  }

  /// Indented text ends with a newline. No piece ends inside a character.
  static func write(_ json: JSON, isIndented: Bool, to output: Output) throws {
    try withoutActuallyEscaping(output) { output in
      let writer = JSONWriter(isIndented: isIndented, output: output)
      try writer.write(json)
      if isIndented { writer.append("\n") }
      try writer.flush()
    }
  }

  func write(_ json: JSON) throws {
    switch json {
    case .null: append("null")
    case .bool(let value): append(value ? "true" : "false")
    case .integer(let value): buffer.append(value.description)
    case .string(let value): write(value)
    case .encodable(let value): try encode(value)
    case .array(let items): try write(.list(count: items.count) { items[$0] })
    case .list(let count, let element):
      openList()
      for index in 0..<count {
        try startItem()
        try write(element(index))
      }
      close()
    case .object(let members):
      openObject()
      for (key, value) in members {
        try startMember(key)
        try write(value)
      }
      close()
    }
  }

  func write(_ text: String) {
    append("\"")
    let hasQuotes = text.withBytes { $0.firstIndex(of: 0x22) != nil || $0.firstIndex(of: 0x5C) != nil }
    let quoted =
      hasQuotes
      ? String(decoding: text.utf8.flatMap { $0 == "\"" || $0 == "\\" ? [0x5C, $0] : [$0] }, as: UTF8.self) : text
    buffer.append(quoted.escaping { "\\u" + String($0.value | 0x10000, radix: 16).dropFirst() })
    append("\"")
  }

  // MARK: Lists and objects

  /// How many lists and objects are open.
  var depth: Int { levels.count }
  /// Of the innermost, so far.
  var itemCount: Int { levels.last?.count ?? 0 }

  func openList() { open("[", until: "]") }
  func openObject() { open("{", until: "}") }

  private func open(_ bracket: Unicode.Scalar, until closingBracket: Unicode.Scalar) {
    if depth > 0 { levels[depth - 1].fitsOnOneLine = false }
    buffer.append(UInt8(ascii: bracket))
    levels.append(Level(start: buffer.count, closingBracket: UInt8(ascii: closingBracket)))
  }

  func startItem() throws {
    let count = itemCount
    levels[depth - 1].count = count + 1
    if count >= Self.mostOnOneLine { levels[depth - 1].fitsOnOneLine = false }
    // Lines that may yet be joined have to stay in the buffer.
    if buffer.count >= Self.pieceSize && !levels[depth - 1].fitsOnOneLine { try flush() }
    if count > 0 { append(isIndented ? "," : ", ") }
    startLine()
  }

  func startMember(_ key: String) throws {
    try startItem()
    write(key)
    append(": ")
  }

  func close() {
    let level = levels.removeLast()
    if level.fitsOnOneLine { joinLines(from: level.start) } else { startLine() }
    buffer.append(level.closingBracket)
  }

  private func startLine() {
    guard isIndented else { return }
    append("\n")
    buffer.append(atMost: 2 * depth) { room in
      for index in 0..<room.count { room[index] = UInt8(ascii: " ") }
      return room.count
    }
  }

  /// A line break is never part of a value, where it would be escaped.
  private func joinLines(from start: Int) {
    let text = buffer.mutableBytes
    guard var position = text.bytes.firstIndex(of: 0x0A, from: start) else { return }
    var end = position
    while position < text.count {
      if end > start {
        text[end] = 0x20
        end += 1
      }
      let item = text.bytes.skip(from: position + 1) { $0 == " " }
      position = text.bytes.firstIndex(of: 0x0A, from: item) ?? text.count
      end += text.from(end).copy(from: text.bytes.slice(item, position))
    }
    buffer.truncate(to: end)
  }

  private func flush() throws {
    try output(buffer.bytes)
    buffer.removeAll()
  }

  @inline(__always) private func append(_ text: StaticString) { buffer.append(Bytes(text)) }
}
