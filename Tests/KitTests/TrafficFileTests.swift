import AtRestKit
import TestSupport
import Testing

/// The forms that a capture comes in, and what is said of a broken one.
@Suite struct TrafficFileTests {
  private static let token = "r8Kd2Wq7Zx4Mv9Tb3Lp6Hn5Fc1Gs0Yj"
  private static let reply = #"{"note":"a]]>b </response>","refresh_token":"\#(token)"}"#.bytes
  private let expected = ["refresh_token from POST /login (token) = \(token)"]

  private func message(_ bytes: [UInt8], name: String = "capture") -> String {
    #expect(throws: AuditError.self) { try traffic(bytes, name: name) }?.description ?? ""
  }

  @Test(arguments: CaptureFormat.allCases) func unpacksBodies(format: CaptureFormat) throws {
    let calls = [
      Call(reply: Self.reply),
      Call(replyHeaders: ["Content-Encoding": "gzip"], reply: Self.reply.gzipped),
      Call(replyHeaders: ["Content-Encoding": "deflate"], reply: Self.reply.deflated(.zlib)),
      Call(replyHeaders: ["Content-Encoding": "deflate"], reply: Self.reply.deflated(.raw)),
      Call(replyHeaders: ["Content-Encoding": "br", "Transfer-Encoding": "chunked"], reply: Self.reply),
    ]
    for call in calls {
      let capture = try traffic("\u{FEFF}".bytes + format.file([call]))
      #expect(capture.seeds.described == expected && capture.warnings == [])
    }
  }

  @Test(arguments: [CaptureFormat.burp, .plainBurp]) func joinsChunks(format: CaptureFormat) throws {
    let packed = Self.reply.gzipped
    let chunks = [packed.prefix(20), packed.dropFirst(20), []].flatMap {
      "\(String($0.count, radix: 16));x=y\r\n".bytes + $0 + "\r\n".bytes
    }
    let call = Call(replyHeaders: ["transfer-encoding": "chunked", "content-encoding": "gzip"], reply: chunks)
    #expect(try traffic(format.file([call])).seeds.described == expected)
  }

  @Test func readsPseudoHeadersAndEscapedTextButExpandsNoEntity() throws {
    let xml = """
      <!DOCTYPE items [<!ENTITY pw "Kestrel-4471">]><items><item><comment/>
      <request>:method: POST\n:path: /login\n\n{&quot;password&quot;:&quot;my &pw; 1&quot;}</request>
      <response>HTTP/1.1 100 Continue\n\nHTTP/1.1 200 OK\nX-Auth-Token: \(Self.token)\n\n</response></item></items>
      """
    #expect(
      try traffic(xml.bytes).seeds.described == [
        "password from POST /login (password) = my &pw; 1", "X-Auth-Token from POST /login (token) = \(Self.token)",
      ])
  }

  @Test func readsListsThatStandInForText() throws {
    let request: [String: Any] = [
      "method": "POST", "url": "wss://a.example/live", "cookies": [["name": "sid", "value": Self.token]],
      "postData": ["params": [["name": "password", "value": "Kestrel 4471"]]],
    ]
    let frame: [String: Any] = ["type": "send", "opcode": 2, "data": #"{"pin":739184}"#.bytes.base64]
    #expect(
      try traffic(CaptureFormat.har(entries: [["request": request, "_webSocketMessages": [frame]]])).seeds.described
        == [
          "sid cookie from POST /live (token) = \(Self.token)", "password from POST /live (password) = Kestrel 4471",
          "pin from POST /live (pin) = 739184",
        ])
  }

  @Test func readsEscapesAcrossTheEdgeOfItsWindow() throws {
    for padding in 0..<3 {
      let comment = String(repeating: "a", count: padding) + String(repeating: "\"\\", count: 70_000)
      var entry = Call(reply: Self.reply).harEntry
      entry["comment"] = comment
      #expect(try traffic(CaptureFormat.har(entries: [entry])).seeds.described == expected)
    }
  }

  @Test func saysWhatItCouldNotRead() throws {
    let brotli = Call(
      replyHeaders: ["Content-Encoding": "br"], reply: [0x1B, 0x2F, 0x00, 0xF8, 0x8D, 0x94, 0x01, 0x02])
    let cut = Call(url: "https://a.example/sync/7?t=1", reply: Array(Self.reply.gzipped.prefix(30)))
    let warnings = try traffic(CaptureFormat.burp.file([Call(reply: Self.reply), brotli, brotli, cut])).warnings
    #expect(warnings.count == 2)
    #expect(warnings.first?.wholeMatch(of: /capture: a body in Brotli .* in POST .login and 1 more request/) != nil)
    #expect(warnings.last?.wholeMatch(of: /capture: a body could not be decoded .* in POST .sync.\*/) != nil)

    var empty = Call().harEntry
    empty["response"] = ["content": ["size": 90, "mimeType": "application/json"]]
    #expect(try traffic(CaptureFormat.har(entries: [empty])).warnings.first?.contains("leaves out a JSON body") == true)
  }

  @Test func readsTheStartOfAGiantBodyAndWhatFollowsIt() throws {
    let giant = Call(url: "https://a.example/sync", reply: [UInt8](repeating: 0, count: 17 << 20))
    let capture = try traffic(CaptureFormat.har.file([giant, Call(reply: Self.reply)]))
    #expect(capture.seeds.described == expected)
    #expect(capture.warnings.map { $0.contains("only the first 16 MiB") && $0.hasSuffix("POST /sync") } == [true])
  }

  @Test(arguments: CaptureFormat.allCases) func refusesACaptureThatIsCutAnywhere(format: CaptureFormat) throws {
    let whole = try format.file([Call(reply: Self.reply), Call(body: "password=Kestrel-4471")])
    for length in stride(from: whole.count - 2, to: 0, by: -37) {
      #expect(message(Array(whole.prefix(length))).hasPrefix("capture: the capture is cut short"))
    }
    #expect(message(whole + whole).hasPrefix("capture: more follows the capture's end, after request 2"))
    #expect(message(whole.dropLast(2), name: Self.token).hasPrefix("*: the capture is cut short"))
  }

  @Test(arguments: [
    ([], "empty"), ("{}".bytes.gzipped, "gzip"), ([0xD4, 0xC3, 0xB2, 0xA1, 2, 0], "pcap"),
    ([0x0A, 0x0D, 0x0D, 0x0A, 0x1C, 0], "pcap"), ([0xAC, 0xED, 0, 5, 0x73], "Charles"), ("PK\u{3}\u{4}".bytes, ".saz"),
    ("2372:9:websocket;0:~7:version;2:21#".bytes, "mitmproxy"), (#"{"log":{"entries":7}}"#.bytes, "no HAR"),
    ("[{}]".bytes, "no HAR"), ("<?xml version=\"1.0\"?><plist/>".bytes, "not the XML of Burp"),
    ("<issues></issues>".bytes, "Burp's scanner"), ([0xFF, 0xFE, 0x7B, 0], "UTF-16"),
    ([0x66, 0x85, 0], "Burp project"),
    (#"{"log":{"entries":[{"title":"a"}]}}"#.bytes, "no request"), ("<items><item></item></items>".bytes, "no request"),
    (#"{"log":{"entries":[oops, 1]}}"#.bytes, "not valid"),
    (("{\"a\":" + String(repeating: "[", count: 9999)).bytes, "nested too deeply"),
  ])
  func namesAFileOfAnotherKind(bytes: [UInt8], kind: String) {
    let message = message(bytes, name: "a.burp")
    #expect(message.hasPrefix("a.burp: ") && message.contains(kind))
  }
}
