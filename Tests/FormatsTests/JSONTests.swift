import TestSupport
import Testing

@Suite struct JSONTests {
  @Test func namesValuesByTheirKeysAndIndexes() {
    let recording = Recording(#"{"user": {"tags": ["a", "second tag"], "age": 41}}"#)
    #expect(recording.locations(of: "second tag") == ["user › tags[1]"])
    #expect(recording.locations(of: "41") == ["user › age"])
    #expect(recording.locations(of: "tags") == ["user › tags"])
    #expect(recording.problems.isEmpty)
  }

  @Test func resolvesEscapesInKeysAndValues() {
    let recording = Recording(#"{"cl\u00e9": "a\/b \"q\" \ud83d\ude00"}"#)
    #expect(recording.locations(of: "a/b \"q\" 😀") == ["clé"])
  }

  @Test func readsJSONInsideAString() {
    #expect(Recording(#"{"a": "{\"b\": \"inner value\"}"}"#).locations(of: "inner value") == ["a › b"])
  }

  @Test func numbersTheLinesOfJSONLines() {
    let recording = Recording("{\"m\": \"one\"}\r\n{\"m\": \"two\"}\r\n")
    #expect(recording.locations(of: "one") == ["line 1 › m"])
    #expect(recording.locations(of: "two") == ["line 2 › m"])
  }

  @Test func readsAnObjectInALogLine() {
    let recording = Recording("[10:00] start\n[10:01] got {\"pw\": \"hunter\"} in 3 ms\n")
    #expect(recording.locations(of: "hunter") == ["line 2 › pw"])
    #expect(recording.problems.isEmpty)
  }

  @Test func readsAnArrayOfBytes() {
    #expect(Recording(#"{"data": [104, 101, 108, 108, 111]}"#).locations(of: "hello") == ["data › byte array"])
  }

  @Test func truncatedFileIsAGapAndItsRestIsStillDecoded() {
    let recording = Recording("{\"a\": \"kept\", \"b\": \"\("the lost value".bytes.base64)")
    #expect(recording.locations(of: "kept") == ["a"])
    #expect(recording.locations(of: "the lost value") == ["base64"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func endlessNestingIsALimitGap() {
    #expect(Recording(String(repeating: "[", count: 50_000) + "1,2").gapReasons == [.limit])
  }
}
