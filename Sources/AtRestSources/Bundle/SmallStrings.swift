import AtRestSupport

/// Puts together Swift's strings of up to 15 bytes, which optimised code builds in two registers: a head of eight bytes,
/// and a tail whose top byte holds the length.
struct SmallStrings {
  private struct Word {
    let value: UInt64
    let register: Int
    let position: Int
    /// Of the text that a head holds, or of the whole string for a tail.
    let length: Int
  }

  /// How many heads on either side of a tail may be its own.
  private static let reach = 4
  private static let mostGuesses = 2
  private static let shortestLoneHead = 6

  private var heads: [Word] = []
  private var tails: [Word] = []

  /// Notes a constant that the code at `position` puts in a register. The head of a string is often in the one before.
  mutating func add(_ value: UInt64, register: Int, at position: Int) {
    let top = Int(value >> 56)
    // 0xE marks ASCII, and 0xA other UTF-8.
    if top & 0xB0 == 0xA0, top & 15 >= Literal.lengths.lowerBound,
      Self.textLength(value & (.max >> 8)) == max(0, top & 15 - 8)
    {
      tails.append(Word(value: value, register: register, position: position, length: top & 15))
    } else if let length = Self.textLength(value), length >= Literal.lengths.lowerBound {
      heads.append(Word(value: value, register: register, position: position, length: length))
    }
  }

  /// Finds the constants of x86-64 code by their opcodes alone.
  mutating func add(x86 code: Bytes) {
    // The place of each register among a call's arguments.
    let places = [10, 3, 2, 12, 14, 16, 1, 0, 4, 5, 18, 20, 22, 24, 26, 28]
    for index in 0..<code.count where code[index] & 0xF8 == 0xB8 {
      let prefix = code[index - 1] & 0xF6 == 0x40 ? code[index - 1] : 0
      let register = places[Int(code[index] & 7 | (prefix & 1) << 3)]
      if prefix & 8 == 0 {
        add(UInt64(code.littleEndian(UInt32.self, at: index + 1)), register: register, at: index)
      } else {
        add(code.littleEndian(UInt64.self, at: index + 1), register: register, at: index - 1)
      }
    }
  }

  func send(from window: FileWindow, to receive: Literal.Receiver) throws {
    let buffer = ByteBuffer()
    defer { withExtendedLifetime(buffer) {} }
    func send(_ head: Word, _ tail: Word?, _ kind: Literal.Kind) throws {
      buffer.removeAll()
      buffer.append(atMost: 16) { room in
        room.store(littleEndian: head.value, at: 0)
        room.store(littleEndian: tail?.value ?? 0, at: 8)
        return (tail ?? head).length
      }
      let text = buffer.bytes
      let position = min(head.position, tail?.position ?? .max)
      guard window.own.contains(position),
        text.allSatisfy(\.isPrintable) || String(validating: text, as: UTF8.self) != nil
      else { return }
      try receive(Literal(text, at: window.offset + position, kind))
    }
    let heads = heads.sorted { $0.position < $1.position }
    var isPaired = [Bool](repeating: false, count: heads.count)
    var next = 0
    for tail in tails.sorted(by: { $0.position < $1.position }) {
      while next < heads.count, heads[next].position < tail.position { next += 1 }
      let fitting = (max(0, next - Self.reach)..<min(heads.count, next + Self.reach))
        .filter { heads[$0].length == min(8, tail.length) }
        .sorted { Self.distance(heads[$0], tail) < Self.distance(heads[$1], tail) }
      guard let nearest = fitting.first else { continue }
      isPaired[nearest] = true
      try send(heads[nearest], tail, .string)
      for other in fitting.dropFirst().prefix(Self.mostGuesses) where heads[other].value != heads[nearest].value {
        try send(heads[other], tail, .guess)
      }
    }
    // Strings of up to eight bytes share a tail, which may have been made long before.
    for (head, isPaired) in zip(heads, isPaired) where !isPaired && head.length >= Self.shortestLoneHead {
      try send(head, nil, .guess)
    }
  }

  private static func distance(_ head: Word, _ tail: Word) -> Int {
    let gap = head.position < tail.position ? tail.position - head.position : 2 * (head.position - tail.position)
    return head.register + 1 == tail.register ? gap : gap + 48
  }

  /// Nil unless the word is text, padded with zeros.
  private static func textLength(_ word: UInt64) -> Int? {
    var rest = word
    var length = 0
    while rest != 0 {
      guard (0x20...0xF4).contains(rest & 0xFF) else { return nil }
      rest >>= 8
      length += 1
    }
    return length
  }
}
