import AtRestDocuments
import AtRestReading
import AtRestSupport
import TestSupport
import Testing

@Suite struct MessagePackTokenTests {
  private static let ab = Bytes("ab")
  private static var examples: [([UInt8], MessagePackToken)] {
    [
      ([0x00], .integer(0)), ([0x7F], .integer(127)), ([0xE0], .integer(-32)), ([0xFF], .integer(-1)),
      ([0xC0], .null), ([0xC2], .bool(false)), ([0xC3], .bool(true)),
      ([0xCC, 0xFF], .integer(255)), ([0xCD, 1, 2], .integer(258)), ([0xCE, 0x80, 0, 0, 0], .integer(0x8000_0000)),
      ([0xCF, 0, 0, 0, 0, 0, 0, 0, 7], .integer(7)),
      ([0xCF, 0x80, 0, 0, 0, 0, 0, 0, 0], .largeInteger(0x8000_0000_0000_0000)),
      ([0xD0, 0x80], .integer(-128)), ([0xD1, 0xFF, 0], .integer(-256)), ([0xD2, 0xFF, 0xFF, 0, 0], .integer(-65536)),
      ([0xD3, 0x80, 0, 0, 0, 0, 0, 0, 0], .integer(.min)),
      ([0xCA, 0x3F, 0xC0, 0, 0], .float(1.5)), ([0xCB, 0xC0, 4, 0, 0, 0, 0, 0, 0], .float(-2.5)),
      ([0xA0], .string(.empty)), ([0xA2, 97, 98], .string(ab)), ([0xD9, 2, 97, 98], .string(ab)),
      ([0xDA, 0, 2, 97, 98], .string(ab)), ([0xDB, 0, 0, 0, 2, 97, 98], .string(ab)),
      ([0xC4, 2, 97, 98], .binary(ab)), ([0xC5, 0, 2, 97, 98], .binary(ab)), ([0xC6, 0, 0, 0, 2, 97, 98], .binary(ab)),
      ([0xC7, 2, 5, 97, 98], .ext(type: 5, ab)), ([0xC8, 0, 2, 5, 97, 98], .ext(type: 5, ab)),
      ([0xC9, 0, 0, 0, 2, 5, 97, 98], .ext(type: 5, ab)), ([0xD4, 1, 97], .ext(type: 1, Bytes("a"))),
      ([0xD5, 1, 97, 98], .ext(type: 1, ab)), ([0xD6, 0xFF, 97, 98, 99, 100], .ext(type: -1, Bytes("abcd"))),
      ([0xD7, 1] + "12345678".bytes, .ext(type: 1, Bytes("12345678"))),
      ([0xD8, 1] + "0123456789abcdef".bytes, .ext(type: 1, Bytes("0123456789abcdef"))),
      ([0x9F], .array(count: 15)), ([0xDC, 1, 0], .array(count: 256)), ([0xDD, 0, 1, 0, 0], .array(count: 65536)),
      ([0x81], .map(count: 1)), ([0xDE, 1, 0], .map(count: 256)),
      ([0xDF, 255, 255, 255, 255], .map(count: 0xFFFF_FFFF)),
    ]
  }

  @Test func readsEveryFormatInTurn() throws {
    try Self.examples.flatMap(\.0).withBytes { bytes in
      var reader = ByteReader(bytes)
      for (_, expected) in Self.examples {
        let token = try MessagePackToken(from: &reader)
        #expect(token == expected)
      }
      #expect(reader.isAtEnd)
    }
  }

  @Test func refusesEveryTruncationAndTheUnusedMarker() {
    let truncations = Self.examples.flatMap { bytes, _ in bytes.indices.map { Array(bytes[..<$0]) } }
    for input in truncations + [[0xC1, 0], [0xDB, 255, 255, 255, 255, 0]] {
      #expect(throws: ReadError.self) {
        try input.withBytes {
          var reader = ByteReader($0)
          _ = try MessagePackToken(from: &reader)
        }
      }
    }
  }

  @Test func countsKeysAmongChildren() {
    #expect([MessagePackToken.map(count: 3), .array(count: 3), .null].map(\.childCount) == [6, 3, 0])
  }
}
