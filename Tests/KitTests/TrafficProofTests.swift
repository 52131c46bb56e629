import AtRestKit
import TestSupport
import Testing

/// A stored credential from a capture is found, or else nothing passes.
struct TrafficProofTests {
  private static let token = "r8Kd2Wq7Zx4Mv9Tb3Lp6Hn5Fc1Gs0Yj"
  private static let control = Seed(name: "control", value: "Marigold-8812-heron")

  private func report(on call: Call, storing value: String) throws -> Report {
    let folder = try TemporaryFolder([
      "a.har": CaptureFormat.har.file([call]), "app/Documents/a.json": #"{"r": "\#(value)"}"#.bytes,
      "app/Library/Caches/a": Self.control.value.bytes,
    ])
    let capture = try TrafficCapture(paths: [folder["a.har"]])
    return try audit(path: folder["app"], seeds: capture.seeds + [Self.control]) {
      $0.expected = ["control"]
      $0.partlyReadCaptures = capture.partlyRead
    }
  }

  @Test func whatWasSentOrIssuedIsFound() throws {
    let token = Self.token
    let cases: [(Call, String)] = [
      (Call(body: #"{"password": "Password123!"}"#), "Password123!"),
      (Call(body: #"{"senha": "Summer***2291"}"#), "Summer***2291"),
      (Call(body: "secret=blue+horse+staple9"), "blue horse staple9"),
      (Call(headers: ["Authorization": "Basic \("\(token):".bytes.base64)"]), token),
      (Call(headers: ["X-Session-Id": token]), token),
      (Call(reply: #"{"refresh": "\#(token)"}"#.bytes), token),
      (Call(replyHeaders: ["Set-Cookie": "connect.sid=s%3A\(token).Tq5Bn8Xk2Wm7Zr4Vd9Lc3Hp6Fs1Gy0"]), token),
    ]
    for (call, value) in cases {
      let found = try report(on: call, storing: value).findings.filter {
        $0.seed != nil && $0.path == "Documents/a.json"
      }
      #expect(found.count == 1, "\(call)")
    }
  }

  @Test func aCredentialThatIsNoSeedHoldsBackEveryPass() throws {
    let issued = #"{"access_token": "\#(Self.token)"}"#.bytes
    #expect(try report(on: Call(reply: issued), storing: "a").checklist[0].status == .pass)
    let partial = try report(on: Call(body: #"{"pin": "1234"}"#, reply: issued), storing: "1234")
    #expect(!partial.checklist.contains { $0.status == .pass } && partial.gaps.map(\.path) == ["a.har"])
  }

  @Test func aSettingOrADateIsNoPassword() throws {
    let call = Call(body: #"{"require_passcode": "enabled", "last_changed_password": "2026-03-04T10:00:00Z"}"#)
    #expect(try traffic(CaptureFormat.har.file([call])).seeds.isEmpty)
  }

  @Test func aNameHoldsNoTellingPartOfASeed() throws {
    let call = Call(
      url: "https://a.example/users/tesuva.nokire/login", reply: #"{"access_token": "\#(Self.token)"}"#.bytes)
    let typed = [Seed(name: "email", value: "tesuva.nokire@example.com")]
    #expect(
      try traffic(CaptureFormat.har.file([call]), besides: typed).seeds.map(\.name) == [
        "access_token from POST /users/*/login"
      ])
  }
}
