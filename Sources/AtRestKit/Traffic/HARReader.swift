import AtRestSupport

/// An HTTP Archive, read an entry at a time. Its members may come in any order.
struct HARReader {
  private let json: JSONStream

  init(_ stream: CaptureStream) {
    json = JSONStream(stream)
  }

  func read(_ take: (Exchange) throws -> Void) throws {
    var hasEntries = false
    try json.members { key in
      guard key == "log" else { return try json.skip() }
      try json.members { key in
        guard key == "entries", try json.next() == "[" else { return try json.skip() }
        hasEntries = true
        try json.elements { try take(entry()) }
      }
    }
    guard hasEntries else { throw CaptureStream.Fault.otherKind(.json) }
  }

  private func entry() throws -> Exchange {
    var exchange = Exchange()
    var frames: [(isSent: Bool, data: [UInt8])] = []
    try json.members { key in
      switch key {
      case "request": try readRequest(into: &exchange)
      case "response": try readResponse(into: &exchange)
      case "_webSocketMessages": frames = try json.list(sizeOf: { $0.data.count }, frame)
      default: try json.skip()
      }
    }
    guard !exchange.url.isEmpty else { throw CaptureStream.Fault.malformed("an entry has no request with a URL") }
    exchange.request.frames = frames.filter(\.isSent).map(\.data)
    exchange.response.frames = frames.filter { !$0.isSent }.map(\.data)
    return exchange
  }

  private func readRequest(into exchange: inout Exchange) throws {
    var message = Exchange.Message()
    var cookies: [Exchange.Field] = []
    var query: [Exchange.Field] = []
    try json.members { key in
      switch key {
      case "method": exchange.method = try json.string()
      case "url": exchange.url = try json.string()
      case "headers": message.headers = try fields()
      case "cookies": cookies = try fields()
      case "queryString": query = try fields()
      case "postData": _ = try readContent(into: &message)
      default: try json.skip()
      }
    }
    if !exchange.url.utf8.contains(UInt8(ascii: "?")) { message.fields += query }
    message.addHeaders("cookie", for: cookies)
    exchange.request = message
  }

  private func readResponse(into exchange: inout Exchange) throws {
    var message = Exchange.Message()
    var cookies: [Exchange.Field] = []
    var redirect = ""
    var size = 0
    try json.members { key in
      switch key {
      case "headers": message.headers = try fields()
      case "cookies": cookies = try fields()
      case "redirectURL": redirect = try json.string()
      case "content": size = try readContent(into: &message)
      default: try json.skip()
      }
    }
    if !redirect.isEmpty { message.headers.append(Exchange.Field(name: "location", value: redirect)) }
    message.addHeaders("set-cookie", for: cookies)
    if size > 0 && message.body.isEmpty && message.type.contains("json") { exchange.shortfalls.insert(.bodyLeftOut) }
    exchange.response = message
  }

  /// Returns the size that the body is said to have.
  private func readContent(into message: inout Exchange.Message) throws -> Int {
    var isBase64 = false
    var size = 0
    try json.members { key in
      switch key {
      case "mimeType": message.contentType = try json.string()
      case "text": message.body = try json.text().array
      case "params": message.fields = try fields()
      case "encoding": isBase64 = try json.text().isOne(of: ["base64"])
      case "size": size = try Int(json.string()) ?? 0
      default: try json.skip()
      }
    }
    if isBase64 { message.body = message.body.withBytes(\.decodedFromBase64) }
    // Only the text says for sure what is escaped.
    if !message.body.isEmpty { message.fields = [] }
    return size
  }

  /// A cookie's flag goes after its value, as in a header.
  private func fields() throws -> [Exchange.Field] {
    try json.list(sizeOf: \.size) {
      var field = Exchange.Field()
      var isHTTPOnly = false
      try json.members { key in
        switch key {
        case "name": field.name = try json.string()
        case "value": field.value = try json.string()
        case "httpOnly": isHTTPOnly = try json.text().equals("true")
        default: try json.skip()
        }
      }
      if isHTTPOnly { field.value += "; HttpOnly" }
      return field
    }
  }

  private func frame() throws -> (isSent: Bool, data: [UInt8]) {
    var isSent = false
    var isBinary = false
    var data: [UInt8] = []
    try json.members { key in
      switch key {
      case "type": isSent = try json.text().equals("send")
      case "opcode": isBinary = try json.text().equals("2")
      case "data": data = try json.text().array
      default: try json.skip()
      }
    }
    return (isSent, isBinary ? data.withBytes(\.decodedFromBase64) : data)
  }
}

extension Exchange.Message {
  /// Most tools give cookies both in a header and in a list, and some only in the list.
  fileprivate mutating func addHeaders(_ name: String, for cookies: [Exchange.Field]) {
    guard header(name) == nil else { return }
    headers += cookies.map { Exchange.Field(name: name, value: "\($0.name)=\($0.value)") }
  }
}

extension Bytes {
  var decodedFromBase64: [UInt8] {
    let buffer = ByteBuffer()
    Base64.decode(self, into: buffer)
    return buffer.array
  }
}
