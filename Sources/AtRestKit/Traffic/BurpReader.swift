import AtRestReading
import AtRestSupport

/// The XML of Burp's "Save items", read an item at a time.
///
/// Without base64 it holds raw bytes, which an XML library would refuse. Declarations are passed over, so no entity is
/// ever defined or fetched.
struct BurpReader {
  private struct Tag {
    let name: String
    let isBase64: Bool
    let isEmpty: Bool
  }

  private let stream: CaptureStream
  private let content = ByteBuffer()
  private let escaped = ByteBuffer()

  init(_ stream: CaptureStream) {
    self.stream = stream
  }

  func read(_ take: (Exchange) throws -> Void) throws {
    let root = try nextTag()
    guard root.name == "items" else { throw CaptureStream.Fault.otherKind(root.name == "issues" ? .issues : .xml) }
    if root.isEmpty { return }
    while case let tag = try nextTag(), tag.name != "/items" {
      guard tag.name == "item" else { throw CaptureStream.Fault.malformed("something other than an item is listed") }
      try take(item())
    }
  }

  private func item() throws -> Exchange {
    var exchange = Exchange()
    var request: HTTPText?
    while case let tag = try nextTag(), tag.name != "/item" {
      let content = try content(of: tag)
      switch tag.name {
      case "url": exchange.url = content.trimmed.string
      case "method": exchange.method = content.trimmed.string
      case "request": request = try httpText(content, in: tag)
      case "response": exchange.response = try httpText(content, in: tag).message
      default: break
      }
    }
    guard let request else { throw CaptureStream.Fault.malformed("an item has no request") }
    exchange.request = request.message
    if exchange.method.isEmpty { exchange.method = request.method }
    if exchange.url.isEmpty { exchange.url = "https://\(request.message.header("host") ?? "-")\(request.target)" }
    return exchange
  }

  private func httpText(_ content: Bytes, in tag: Tag) throws -> HTTPText {
    guard tag.isBase64 else { return HTTPText(content) }
    guard content.allSatisfy({ Base64.isDigit($0) || $0 == "=" || $0.isWhitespace }) else {
      throw CaptureStream.Fault.malformed("a \(tag.name) is not the base64 that it is said to be")
    }
    return content.decodedFromBase64.withBytes(HTTPText.init)
  }

  /// The name of an end tag starts with its slash.
  private func nextTag() throws -> Tag {
    while true {
      try stream.pass(through: "<")
      if try stream.take("!--") {
        try stream.pass(through: "-->")
        continue
      }
      // A document type ends where its first inner declaration does, and the others follow one by one.
      content.removeAll()
      try stream.pass(through: ">", into: content)
      let text = content.bytes
      if text[0] == "!" || text[0] == "?" { continue }
      return Tag(
        name: text.upTo(text.upTo(64).skip(from: 1) { !$0.isWhitespace && $0 != "/" }).string,
        isBase64: text.has(anyOf: ["base64=\"true\"", "base64='true'"]), isEmpty: text[text.count - 1] == "/")
    }
  }

  /// All up to the element's end tag. It is valid until the next call.
  private func content(of tag: Tag) throws -> Bytes {
    content.removeAll()
    if tag.isEmpty { return .empty }
    let end = Array("/\(tag.name)>".utf8)
    while true {
      escaped.removeAll()
      try stream.pass(through: "<", into: escaped)
      if content.count < Exchange.largestPart && !escaped.bytes.trimmed.isEmpty {
        Escaping.entities.decode(escaped.bytes, into: content)
      }
      if try stream.take("![CDATA[") {
        try stream.pass(through: "]]>", into: content)
      } else if try stream.ahead(end.count).starts(with: end) {
        stream.advance(end.count)
        return content.bytes
      } else if try stream.take("/item>") {
        throw CaptureStream.Fault.malformed("an element is never closed")
      }
    }
  }
}
