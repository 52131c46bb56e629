import AtRestReading
import TestSupport
import Testing

@Suite struct BSONTests {
  private func document(_ elements: [UInt8]...) -> [UInt8] {
    let body = Array(elements.joined())
    return UInt32(body.count + 5).littleEndianBytes + body + [0]
  }

  private func element(_ type: UInt8, _ name: String, _ value: [UInt8]) -> [UInt8] { [type] + name.bytes + [0] + value }

  private func string(_ name: String, _ text: String) -> [UInt8] {
    element(2, name, UInt32(text.utf8.count + 1).littleEndianBytes + text.bytes + [0])
  }

  private var login: [UInt8] {
    let packed = "inner".bytes.gzipped
    return document(
      element(7, "_id", [UInt8](repeating: 7, count: 12)), element(8, "on", [1]), element(10, "none", []),
      element(11, "pattern", "^a\0i\0".bytes), element(3, "Value", document(string("Pin", "447190"))),
      element(4, "codes", document(element(16, "0", Int32(-4471).littleEndianBytes), string("1", "second"))),
      element(5, "blob", UInt32(packed.count).littleEndianBytes + [0] + packed),
      element(18, "card", Int64(4_111_111_111_111_111).littleEndianBytes))
  }

  @Test func namesEachValue() {
    let recording = Recording(login)
    let expected = [
      "447190": "Value › Pin", "-4471": "codes[0]", "second": "codes[1]", "inner": "blob › gzip",
      "4111111111111111": "card", "^a": "pattern", "Pin": "Value › Pin",
    ]
    for (value, location) in expected { #expect(recording.locations(of: value) == [location]) }
  }

  @Test func isReadInACell() throws {
    let database = try SQLiteBuilder("CREATE TABLE t(b); INSERT INTO t VALUES (\(login.sqlLiteral));")
    #expect(database.recording.locations(of: "447190") == ["t.b (row 1) › Value › Pin"])
  }

  @Test func aTruncatedDocumentIsCarved() {
    let last = document(string("note", "a sentence that is long enough"), string("more", "lost"))
    let recording = Recording(login + login + last.dropLast(4))
    #expect(recording.locations(of: "447190") == ["Value › Pin", "document 2 › Value › Pin"])
    #expect(recording.locations(of: "a sentence that is long enough") == ["offset \(2 * login.count + 14)"])
    for length in 1..<login.count { #expect(Recording(Array(login[..<length])).summary.format?.id != "BSON") }
  }

  @Test func deepNestingIsLeftToTheCarver() {
    let deep = (0..<2000).reduce(document(string("a", "a sentence that is long enough"))) { inner, _ in
      document(element(3, "a", inner))
    }
    #expect(Recording(deep).locations(of: "a sentence that is long enough").count == 1)
  }
}
