import AtRestKit
import Foundation
import TestSupport

/// One exchange of an invented capture.
struct Call {
  var method = "POST"
  var url = "https://api.example.com/login"
  var headers: KeyValuePairs<String, String> = [:]
  var body = ""
  var replyHeaders: KeyValuePairs<String, String> = [:]
  var reply: [UInt8] = []

  var harEntry: [String: Any] {
    func list(_ pairs: KeyValuePairs<String, String>) -> [[String: String]] {
      pairs.map { ["name": $0.key, "value": $0.value] }
    }
    return [
      "request": ["method": method, "url": url, "headers": list(headers), "postData": ["text": body]],
      "response": ["headers": list(replyHeaders), "content": ["encoding": "base64", "text": reply.base64]],
    ]
  }

  func burpItem(isBase64: Bool) -> [UInt8] {
    func element(_ name: String, _ start: String, _ headers: KeyValuePairs<String, String>, _ body: [UInt8]) -> [UInt8]
    {
      let text = (start + "\r\n" + headers.map { "\($0.key): \($0.value)\r\n" }.joined() + "\r\n").bytes + body
      let content = isBase64 ? text.base64.bytes : text.replacing("]]>".bytes, with: "]]]]><![CDATA[>".bytes)
      return "<\(name) base64=\"\(isBase64)\"><![CDATA[".bytes + content + "]]></\(name)>\n".bytes
    }
    let start =
      "<item>\n<url><![CDATA[\(url)]]></url>\n<host ip=\"\">a</host>\n<method><![CDATA[\(method)]]></method>\n"
    let request = element("request", "\(method) / HTTP/2", headers, body.bytes)
    let response = element("response", "HTTP/1.1 200 OK", replyHeaders, reply)
    return start.bytes + request + response + "<comment></comment>\n</item>\n".bytes
  }
}

enum CaptureFormat: CaseIterable {
  case har, burp, plainBurp

  func file(_ calls: [Call]) throws -> [UInt8] {
    guard self != .har else { return try Self.har(entries: calls.map(\.harEntry)) }
    let start = """
      <?xml version="1.1"?>
      <!-- NULL bytes are kept, <even> so. -->
      <!DOCTYPE items [
      <!ELEMENT items (item*)>
      <!ATTLIST request base64 (true|false) "false">
      ]>
      <items burpVersion="2025.1">

      """
    return start.bytes + calls.flatMap { $0.burpItem(isBase64: self == .burp) } + "</items>\n".bytes
  }

  static func har(entries: [[String: Any]]) throws -> [UInt8] {
    Array(try JSONSerialization.data(withJSONObject: ["log": ["entries": entries]], options: .sortedKeys))
  }
}

/// Reads a capture from a file. Its messages call that by `name` alone.
func traffic(_ bytes: [UInt8], name: String = "capture", besides typed: [Seed] = []) throws -> (
  seeds: [Seed], warnings: [String]
) {
  let folder = try TemporaryFolder([name: FuzzCorpus.add(bytes, as: "traffic")])
  do {
    let capture = try TrafficCapture(paths: [folder[name]], besides: typed)
    return (capture.seeds, capture.warnings.map { $0.replacing(folder[""], with: "") })
  } catch {
    throw AuditError("\(error)".replacing(folder[""], with: ""))
  }
}

extension [Seed] {
  /// A line for each.
  var described: [String] {
    map { "\($0.name) (\($0.kind)) = \(($0.earlierValues + [$0.value]).joined(separator: ", "))" }
  }
}
