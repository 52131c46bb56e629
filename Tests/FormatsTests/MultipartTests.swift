import AtRestModel
import AtRestReading
import TestSupport
import Testing

@Suite struct MultipartTests {
  private func body(_ parts: (headers: String, content: [UInt8])..., boundary: String = "edge") -> [UInt8] {
    parts.flatMap { "--\(boundary)\r\n\($0.headers)\r\n\r\n".bytes + $0.content + "\r\n".bytes }
      + "--\(boundary)--\r\n".bytes
  }

  private func field(_ name: String) -> String { "Content-Disposition: form-data; filename=\"a.b\"; name=\"\(name)\"" }

  @Test func namesAndDecodesEachPart() {
    let nested = body(("Content-Type: text/plain", "inner".bytes), boundary: "edge2")
    let file = body(
      (field("token"), "hunter2".bytes), ("content-disposition: form-data; name=meta", #"{"a":"json"}"#.bytes.gzipped),
      ("Content-Type: multipart/mixed", nested))
    let recording = Recording("\r\n".bytes + file + "epilogue".bytes)
    #expect(recording.locations(of: "hunter2") == ["token"] && recording.locations(of: "json") == ["meta › gzip › a"])
    #expect(recording.locations(of: "inner") == ["part 3 › part 1"])
    #expect(recording.locations(of: field("token")) == ["header of part 1"])
    #expect(recording.locations(of: "epilogue").count == 1 && recording.problems.isEmpty)
  }

  @Test func takesBareLineFeeds() {
    let file = body((field("token"), "hunter2".bytes)).filter { $0 != 0x0D }
    #expect(Recording(file).locations(of: "hunter2") == ["token"])
  }

  @Test func aTruncatedBodyIsReadAsFarAsItGoes() {
    let file = body((field("a"), "first".bytes), (field("b"), "second".bytes))
    #expect(Recording(Array(file.dropLast(12))).locations(of: "second") == ["b"])
    for length in 1..<file.count { #expect(Recording(Array(file[..<length])).problems.isEmpty) }
  }

  @Test func aLargeBodyIsNotHeldWhole() {
    let film = [UInt8](repeating: 0, count: ScratchMemory.windowSize + 100_000) + "ending".bytes.gzipped
    var limits = Limits()
    limits.bufferBytes = ScratchMemory.windowSize
    let file = body((field("a"), "first".bytes), (field("film"), film), (field("b"), "second".bytes))
    let recording = Recording(file, limits: limits)
    #expect(recording.locations(of: "first") == ["a"] && recording.locations(of: "second") == ["b"])
    #expect(recording.locations(of: "ending") == ["film › offset \(ScratchMemory.windowSize + 100_000) › gzip"])
    #expect(recording.problems.isEmpty)
  }

  @Test func otherTextWithHyphensIsNotClaimed() {
    #expect(Recording("-- a comment\nSELECT 1;\n").summary.format == nil)
  }
}
