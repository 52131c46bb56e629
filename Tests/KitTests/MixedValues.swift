import AtRestKit
import AtRestSupport
import Foundation
import TestSupport

/// Files in which most values come to nothing, and the others sit at the edge of each reason for handing one over.
struct MixedValues {
  static let pin = "90417365"
  private static let plainNames = ["id", "postId", "text", "url", "at", "descriptionOfTheItem", "encId", "blob", "é"]
  private static let tellingNames = [
    "password", "access_token", "value", "name", "k", "Cookie", "pin", "latitude", "encrypted", "etag", "userKey",
    "ann@example.org", secret, secret.bytes.gzipped.base64, String(repeating: "long", count: 9) + "Token",
  ]
  private static let phrase = "ladder orbit velvet canyon fabric island magnet kitten effort carbon jungle harbor"

  var random: SeededRandom
  /// One value in this many is of a kind that may come to something.
  let rarity: Int

  private mutating func number(below limit: Int) -> Int { Int(random.next() % UInt64(limit)) }
  private mutating func pick<Item>(_ items: [Item]) -> Item { items[number(below: items.count)] }
  private mutating func name() -> String { pick(number(below: rarity) == 0 ? Self.tellingNames : Self.plainNames) }

  private mutating func uuid() -> String {
    [4, 2, 2, 2, 6].map { random.bytes($0).hex.uppercased() }.joined(separator: "-")
  }

  private mutating func prose() -> String {
    (0...number(below: 25)).map { _ in random.word(1 + number(below: 9)).lowercased() }.joined(separator: " ")
  }

  private mutating func plainText() -> String {
    switch number(below: 5) {
    case 0: random.bytes(16).hex
    case 1: uuid()
    case 2: "https://cdn.example.com/\(random.word(6).lowercased())/\(random.bytes(6).hex).jpg?w=640"
    case 3: random.word(number(below: 14))
    default: prose()
    }
  }

  private mutating func tellingText() -> String {
    let hidden: [UInt8] = pick([secret, #"{"password":"\#(random.word(12))1"}"#, "pin \(Self.pin)"]).bytes
    let noise = random.bytes(pick([15, 16, 17, 20, 32, 48, 77, 96, 150]))
    let pairs = hidden.map { Hex.encode([$0]) }
    let protobuf: [UInt8] = [0x0A, UInt8(hidden.count)] + hidden
    let messagePack = [UInt8](hexDigits: "81a370696ea434383237")
    let openSSL = "Salted__".bytes + random.bytes(24)
    let packed = hidden.gzipped.base64
    var texts = [secret, Self.pin, Self.phrase, "ann@example.org", "GB82WEST12345698765432", "51.50722"]
    texts += [hidden, hidden.deflated(.raw), protobuf, messagePack, openSSL, noise].map(\.base64)
    texts += [hidden.hex, "1\(hidden.hex)", packed, "path/to/\(packed)", "\(prose())\n\(packed)"]
    texts += [" ", ":", "-"].map(pairs.joined(separator:))
    texts += ["%", "=", "\\x"].map { mark in mark + pairs.joined(separator: mark) }
    texts += [hidden.map { "&#\($0);" }.joined(), String(decoding: hidden, as: UTF8.self), "\(random.word(9))!7"]
    texts += [noise.hex, "\(noise.hex):\(random.word(8))", "AKIA\(random.word(16).uppercased())"]
    texts += ["sessionid=\(random.word(24)); Path=/", "sid=\(random.word(24))", "Cookie: sid=\(random.word(24))"]
    texts += ["<a password=\"\(random.word(10))7\"/>", "-----BEGIN RSA PRIVATE KEY----- Proc-Type: 4,ENCRYPTED"]
    let text = pick(texts)
    return number(below: 4) == 0 ? "\(prose()) \(text)" : text
  }

  private mutating func text() -> String { number(below: rarity) == 0 ? tellingText() : plainText() }
  private mutating func integer() -> Int { number(below: rarity) == 0 ? Int(Self.pin) ?? 0 : number(below: 100_000) }

  private mutating func tree(depth: Int) -> PlistValue {
    switch number(below: depth == 0 ? 4 : 8) {
    case 0: .integer(integer())
    case 1...3: .string(text())
    case 4: .array((0..<number(below: 5)).map { _ in tree(depth: depth - 1) })
    default: .dictionary((0...number(below: 5)).map { _ in (name(), tree(depth: depth - 1)) })
    }
  }

  private func json(_ value: PlistValue) throws -> String {
    let encoder = JSONEncoder()
    encoder.outputFormatting = .withoutEscapingSlashes
    switch value {
    case .integer(let number): return String(number)
    case .string(let text): return String(decoding: try encoder.encode(text), as: UTF8.self)
    case .array(let items): return "[" + (try items.map(json).joined(separator: ",")) + "]"
    case .dictionary(let entries):
      return "{" + (try entries.map { "\(try json(.string($0))): \(try json($1))" }.joined(separator: ", ")) + "}"
    default: return "null"
    }
  }

  private mutating func document() -> PlistValue { .dictionary((0..<4).map { _ in (name(), tree(depth: 2)) }) }

  private mutating func field() throws -> String {
    let text = number(below: 6) == 0 ? try json(document()) : text()
    return number(below: 5) == 0 ? String(integer()) : "CAST(x'\(text.bytes.hex)' AS TEXT)"
  }

  /// A commit for each row, so that the log repeats every page, and deletions, so that there is free space.
  private mutating func database() throws -> SQLiteBuilder {
    var script = """
      PRAGMA page_size = 1024; PRAGMA journal_mode = \(pick(["WAL", "DELETE"]));
      CREATE TABLE posts(id, text, "\(pick(["url", "password", "value", "etag"]))"); CREATE INDEX by_id ON posts(id);
      CREATE TABLE settings(key, value);
      """
    for row in 1...25 {
      script += "INSERT INTO posts VALUES (\(try field()), \(try field()), \(try field()));"
      if row % 8 == 0 { script += "INSERT INTO settings VALUES ('\(name())', \(try field()));" }
      if row % 6 == 0 { script += "DELETE FROM posts WHERE rowid = \(number(below: row));" }
    }
    return try SQLiteBuilder(script + "DELETE FROM posts WHERE rowid BETWEEN 8 AND \(number(below: 20));")
  }

  mutating func files() throws -> [(path: String, bytes: [UInt8])] {
    let archive = PlistValue.keyedArchive(
      className: "Post", ["id": .string(text()), "text": .string(text()), "pin": .integer(integer()), "x": document()])
    let lines = try (0..<12).map { _ in number(below: 5) == 0 ? "got \(try json(document()))" : text() }
    return [
      ("feed.json", try json(document()).bytes), ("state.plist", document().binary), ("post", archive.binary),
      ("app.log", lines.joined(separator: "\n").bytes),
    ] + (try database().files())
  }
}
