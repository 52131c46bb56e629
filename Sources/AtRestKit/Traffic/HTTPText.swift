import AtRestSupport

/// A request or a response as HTTP/1.1 writes it, which is also how Burp shows HTTP/2.
struct HTTPText {
  private static let mostHeaders = 10_000

  private(set) var message = Exchange.Message()
  private var firstLine: [Substring] = []

  var method: String { message.header(":method") ?? String(firstLine.first ?? "") }
  var target: String { message.header(":path") ?? String(firstLine.dropFirst().first ?? "") }

  init(_ text: Bytes) {
    var rest = text.from(text.skip(from: 0, while: \.isWhitespace))
    repeat {
      // "100 Continue" and its like come before the real response.
      if rest[0] != ":" { firstLine = rest.takeLine().string.split(separator: " ", maxSplits: 2) }
      readHeaders(from: &rest)
    } while target.hasPrefix("1") && rest.starts(with: "HTTP/")
    let isChunked = message.header("transfer-encoding")?.lowercased().contains("chunked") ?? false
    // A proxy may have joined the chunks and left the header.
    message.body = (isChunked ? Self.joinedChunks(of: rest) : nil) ?? rest.array
  }

  private mutating func readHeaders(from rest: inout Bytes) {
    message.headers = []
    while message.headers.count < Self.mostHeaders, case let line = rest.takeLine(), !line.isEmpty {
      if line[0].isWhitespace, let last = message.headers.indices.last {
        message.headers[last].value += " " + line.trimmed.string
      } else if let colon = line.firstIndex(of: UInt8(ascii: ":"), from: 1) {
        message.headers.append(
          Exchange.Field(name: line.upTo(colon).string, value: line.from(colon + 1).trimmed.string))
      }
    }
  }

  /// Nil if the body is not in chunks.
  private static func joinedChunks(of body: Bytes) -> [UInt8]? {
    var rest = body
    var joined: [UInt8] = []
    while !rest.isEmpty {
      let line = rest.takeLine()
      let digits = line.upTo(line.firstIndex(of: UInt8(ascii: ";")) ?? line.count).trimmed
      guard let size = UInt32(digits.upTo(16).string, radix: 16).map(Int.init) else { return nil }
      if size == 0 { break }
      joined += rest.upTo(size)
      rest = rest.from(size)
      guard rest.takeLine().isEmpty else { return nil }
    }
    return joined
  }
}

extension Bytes {
  /// Without its line end.
  fileprivate mutating func takeLine() -> Bytes {
    let end = firstIndex(of: 0x0A) ?? count
    defer { self = from(end + 1) }
    return upTo(self[end - 1] == "\r" ? end - 1 : end)
  }
}
