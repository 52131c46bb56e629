import TestSupport
import Testing

@Suite struct WebKitCacheStorageTests {
  private static let uuid = "5b0e7c52-6e1f-4a57-9d0b-3c1a2f4e8d77"
  private let url = "https://api.example/me"
  private let body = #"{"card":"sesame"}"#.bytes
  private let place = "Cache Storage (https://app.example) › https://api.example/me"
  private let path = "site/CacheStorage/Version 16/Records/P/\(uuid)/R"
  private static let site: [UInt8] = "https".persistent + "app.example".persistent + [0]
  private let origin = ("site/origin", site + site)

  private func record(guardWidth: Int = 8, hasRequestHeader: Bool = true, isInline: Bool = true) -> [UInt8] {
    func count(_ number: Int) -> [UInt8] { UInt64(number).littleEndianBytes }
    let hash = [UInt8](repeating: 0x99, count: 20)
    let null: [UInt8] = [255, 255, 255, 255]
    let sent = hasRequestHeader ? count(1) + "Authorization".persistent + "t0ken".persistent : count(0)
    let headers: [[UInt8]] = [
      count(0), count(17), Array(count(2).prefix(guardWidth)), url.persistent, count(0), null, "GET".persistent, sent,
      count(0), "client".persistent, count(1), "X-Session".persistent, "s3ssion".persistent, hash,
    ]
    let parts: [[UInt8]] = [
      [16, 0, 0, 0], "record".persistent, Self.uuid.persistent, Self.uuid.persistent, null,
      hash, hash, count(0), hash, count(headers.joined().count), hash, count(body.count),
      [isInline ? 1 : 0], hash, Array(headers.joined()), isInline ? body : [],
    ]
    return Array(parts.joined())
  }

  @Test(arguments: [1, 4, 8]) func putsHeadersAndBodyUnderTheSiteAndURL(guardWidth: Int) {
    let recording = Recording(files: [(path, record(guardWidth: guardWidth)), origin])
    #expect(recording.locations(of: "t0ken") == ["\(place) › request header › Authorization"])
    #expect(recording.locations(of: "s3ssion") == ["\(place) › response header › X-Session"])
    #expect(recording.locations(of: "sesame") == ["\(place) › response body › card"])
    #expect(recording.locations(of: url) == ["\(place) › URL"])
    #expect(recording.problems.isEmpty)
  }

  @Test func aRequestMayHaveNoHeaders() {
    let recording = Recording(record(hasRequestHeader: false))
    #expect(recording.locations(of: "s3ssion") == ["Cache Storage › \(url) › response header › X-Session"])
  }

  @Test func listsEveryTruncationAfterTheKey() {
    let whole = record()
    for length in 101..<whole.count { #expect(Recording(Array(whole.prefix(length))).gapReasons.contains(.damaged)) }
  }

  @Test func namesABodyInAFileOfItsOwn() throws {
    let files = [(path, record(isInline: false)), (path + "-blob", body), origin]
    #expect(try descriptions(of: [path + "-blob"], among: files) == ["\(place) › response body"])
  }
}
