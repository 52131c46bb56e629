import TestSupport
import Testing

@Suite struct WebKitNetworkCacheTests {
  private let url = "https://api.example/me"
  private let body = #"{"card":"sesame"}"#.bytes

  private func record(isInline: Bool = true, bodyHash: UInt8 = 0xAB) -> [UInt8] {
    func hash(_ byte: UInt8 = 0x99) -> [UInt8] { Array(repeating: byte, count: 20) }
    func count(_ number: Int) -> [UInt8] { UInt64(number).littleEndianBytes }
    let headers: [[UInt8]] = [
      [0], url.persistent, "application/json".persistent, count(17),
      count(2), "Vary".persistent, "Cookie".persistent, "X-Token".persistent, "t0ken".persistent,
      [200, 0, 1], count(1), "Cookie".persistent, "c00kie".persistent, hash(),
    ]
    let parts: [[UInt8]] = [
      [16, 0, 0, 0], "example".persistent, "Resource".persistent, url.persistent, [255, 255, 255, 255],
      hash(), hash(), count(0), hash(), count(headers.joined().count), hash(bodyHash), count(body.count),
      [isInline ? 1 : 0], hash(), Array(headers.joined()), isInline ? body : [],
    ]
    return Array(parts.joined())
  }

  @Test func putsHeadersAndBodyUnderTheURL() {
    let recording = Recording(record())
    #expect(recording.locations(of: "sesame") == ["\(url) › response body › card"])
    #expect(recording.locations(of: "t0ken") == ["\(url) › response header › X-Token"])
    #expect(recording.locations(of: "c00kie") == ["\(url) › request header › Cookie"])
    #expect(Set(recording.locations(of: url)) == ["\(url) › URL"])
    #expect(recording.problems.isEmpty)
    #expect(Recording(record(isInline: false)).problems.isEmpty)
  }

  @Test func listsEveryTruncationAfterTheKey() {
    let whole = record()
    for length in 60..<whole.count { #expect(Recording(Array(whole.prefix(length))).gapReasons.contains(.damaged)) }
    #expect(Recording(whole.dropLast(20)).locations(of: "t0ken") == ["\(url) › response header › X-Token"])
  }

  @Test func leavesOtherFilesAlone() {
    #expect(Recording([16, 0, 0, 0] + "a".persistent + "b".persistent + url.persistent).summary.format == nil)
  }

  @Test func namesABodyAndItsLink() throws {
    let folder = "Version 16/Records/P/Resource"
    let bodies = [
      "\(folder)/R-blob", "Version 16/Blobs/" + String(repeating: "AB", count: 20),
      "\(folder)/orphan-blob", "Version 16/Blobs/" + String(repeating: "CD", count: 20),
    ]
    let files = [("\(folder)/R", record(isInline: false))] + bodies.map { ($0, body) }
    let place = "\(url) › response body"
    #expect(try descriptions(of: bodies, among: files) == [place, place, "", ""])
  }
}
