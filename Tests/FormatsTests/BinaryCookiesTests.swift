import TestSupport
import Testing

@Suite struct BinaryCookiesTests {
  private let file = CookieFixture.file(pages: [
    [
      CookieFixture(domain: ".a.example", name: "sid", value: "first value", path: "/shop", comment: "Grüße"),
      CookieFixture(domain: ".a.example", name: "prefs", value: #"{"pw":"inner"}"#.bytes.base64),
    ],
    [CookieFixture(domain: "b.example", name: "näme", value: "日本語")],
  ])

  @Test func locatesEveryFieldByDomainAndName() {
    let recording = Recording(file)
    #expect(recording.locations(of: "first value") == [".a.example › sid"])
    #expect(recording.locations(of: "sid") == [".a.example › sid"])
    #expect(recording.locations(of: "/shop") == [".a.example › sid › path"])
    #expect(recording.locations(of: "Grüße") == [".a.example › sid › comment"])
    #expect(recording.locations(of: "inner") == [".a.example › prefs › base64 › pw"])
    #expect(recording.locations(of: "日本語") == ["b.example › näme"])
    #expect(recording.locations(of: "b.example") == ["b.example › domain"])
    #expect(recording.locations(of: "2") == ["settings › NSHTTPCookieAcceptPolicy"])
    #expect(recording.problems.isEmpty)
  }

  @Test func aBadCookieLosesNoOther() {
    var damaged = file
    damaged[16 + 20 + 28 + 3] = 0xFF
    let recording = Recording(damaged)
    #expect(recording.locations(of: "inner") == [".a.example › prefs › base64 › pw"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func aTruncatedFileKeepsItsFirstCookies() {
    let recording = Recording(Array(file.prefix(160)))
    #expect(recording.locations(of: "first value") == [".a.example › sid"])
    #expect(Set(recording.gapReasons) == [.damaged])
  }

  @Test func refusesAnImpossiblePageCountAndProse() {
    #expect(Recording("cook".bytes + [0, 0xFF, 0xFF, 0xFF]).gapReasons == [.damaged])
    #expect(Recording("cookies are fine").problems.isEmpty)
  }
}
