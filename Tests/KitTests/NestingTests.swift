import AtRestKit
import AtRestSupport
import TestSupport
import Testing

@Suite struct NestingTests {
  private static let json = #"{"filler": "\#(String(repeating: "abc ", count: 40))", "pw": "\#(secret)"}"#.bytes

  @Test func namesEachLayer() throws {
    let outer = #"{"batch": "\#(Self.json.gzipped.base64)"}"#.bytes
    #expect(try locations(in: outer.deflated(.zlib)) == ["zlib › batch › base64 › gzip › pw"])
    #expect(try locations(in: Self.json.deflated(.raw)) == ["deflate › pw"])
  }

  @Test func readsJWTClaims() throws {
    let parts = [#"{"alg":"none"}"#, #"{"upn":"\#(secret)"}"#].map { $0.bytes.base64.replacing("=", with: "") }
    #expect(try locations(in: "Bearer \(parts[0]).\(parts[1]).".bytes) == ["JWT › upn"])
  }

  @Test(arguments: ["https://example.com/v1/", "token_", "x"])
  func findsBase64ThatIsGluedToAPrefix(prefix: String) throws {
    #expect(try locations(in: (prefix + Self.json.gzipped.base64).bytes) == ["base64 › gzip › pw"])
    #expect(try locations(in: (prefix + secret.bytes.base64.bytes.base64).bytes) == ["base64 › base64"])
  }

  @Test(arguments: [(76, "\n"), (64, "\r\n"), (60, "\n\t\t")]) func joinsWrappedBase64(width: Int, end: String) throws {
    let text = Array(Self.json.gzipped.base64)
    let lines = stride(from: 0, to: text.count, by: width).map { String(text[$0...].prefix(width)) }
    let file = "-----BEGIN DATA-----\n\(lines.joined(separator: end))\n-----END DATA-----\n"
    #expect(try locations(in: file.bytes) == ["line 2 › base64 › gzip › pw"])
  }

  @Test(arguments: [(8, " "), (2, " "), (2, ":")]) func readsHexInGroups(width: Int, separator: String) throws {
    let hex = Array(secret.bytes.hex)
    let groups = stride(from: 0, to: hex.count, by: width).map { String(hex[$0...].prefix(width)) }
    #expect(try locations(in: "saved <\(groups.joined(separator: separator))>".bytes) == ["hex"])
  }

  @Test(arguments: [
    "p=a%26b+%C3%A9%22c-123", "a&amp;b &eacute;&#34;c&#x2d;123", #"a&b \u00e9\"c-123"#, #"a&b \303\251"c\x2d123"#,
    "a&b =C3=A9\"c-123", #"C:\new a&amp;b é"c-123"#,
  ])
  func resolvesEscapes(stored: String) throws {
    #expect(try locations(of: "a&b é\"c-123", in: stored.bytes).count == 1)
  }

  @Test func findsCompressedDataInsideUnknownBinary() throws {
    #expect(try locations(in: inNoise(Self.json.gzipped)) == ["offset 4 › gzip › pw"])
    #expect(try locations(in: inNoise(Self.json.deflated(.zlib))) == ["offset 4 › zlib › pw"])
  }

  @Test func aPlainValueIsReportedOnceUnderItsSimplestEncoding() throws {
    let report = try audit(["app.log": "start\nGET /a%20b?pw=\(secret) aGFybWxlc3Mgd29yZHM=\n".bytes])
    #expect(report.findings.map(\.location) == ["line 2 › pw"])
    #expect(report.findings.first?.copies == 1)
    #expect(report.findings.first?.storedIn?.offset == 20)
  }

  @Test func aTruncatedGzipIsSearchedAsFarAsItGoes() throws {
    var random = SeededRandom(seed: 2)
    let report = try audit(["log.gz": Array("\(secret) \(random.word(4000))".bytes.gzipped.dropLast(500))])
    #expect(report.findings.map(\.location) == ["gzip"])
    #expect(report.gaps.map(\.reason) == [.damaged])
    #expect(report.verdict() == .findings)
  }

  @Test func tooManyLayersAreALimitGapThatAnOptionLifts() throws {
    let deep = (0..<70).reduce(Self.json) { bytes, _ in bytes.gzipped }
    let report = try audit(["deep": deep])
    #expect(report.gaps.map(\.reason) == [.limit])
    #expect(report.verdict() == .incomplete && report.verdict(allowingGaps: true) == .clean)
    #expect(try audit(["deep": deep]) { $0.limits.layers = 80 }.findings.count == 1)
  }

  @Test func aBombIsALimitGapAndItsRawBytesAreStillSearched() throws {
    let bomb = [UInt8](repeating: 0, count: 4 << 20).gzipped.gzipped
    let report = try audit(["bomb": bomb + secret.bytes]) { $0.limits.decodedBytesFloor = 1 << 20 }
    #expect(report.gaps.map(\.reason) == [.limit])
    #expect(report.findings.count == 1)
  }

  @Test(arguments: ["\n", "\r\n"]) func joinsQuotedPrintableLines(newline: String) throws {
    let text = "Subject: hello\nYour code is \(secret.prefix(9))=\(newline)\(secret.dropFirst(9)), thanks\n"
    #expect(try locations(in: text.bytes) == ["line 2 › quoted-printable"])
  }

  @Test func findsAZipBehindOtherDataAndLZMA() throws {
    var zip = ZipBuilder()
    zip.add("a.json", Self.json)
    #expect(try locations(in: inNoise(zip.bytes)) == ["offset 4 › a.json › pw"])
    #expect(try locations(in: Self.json.compressed(.lzma)) == ["lzma › pw"])
  }
}
