import AtRestFormats
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSupport

/// Runs the detectors over an exchange. Its trails are those of a URL cache, so that the two are judged alike.
final class ExchangeScanner {
  private struct Side {
    static let request = Side(header: "request header", body: "request body")
    static let response = Side(header: "response header", body: "response body")

    let header: StaticString
    let body: StaticString
  }

  private static let format: StaticString = "traffic"

  private let collector: HitCollector
  private let walker: StoreWalker
  private let inflated = ByteBuffer()
  /// Hashes of the headers that have gone to each host. Most come with every request.
  private var headersSent: Set<Int> = []
  private var shortfalls: Set<Exchange.Shortfall> = []

  init() throws {
    var limits = Limits()
    limits.bufferBytes = 2 * Exchange.largestPart
    limits.expansionRatio = 20
    collector = HitCollector(matcher: try Matcher(seeds: [], detectors: TrafficDetectors.all), listsWeakMatches: false)
    walker = StoreWalker(context: ReadContext(registry: .withoutPrograms, limits: limits), visitor: collector)
  }

  func scan(_ exchange: Exchange) -> (sightings: [Sighting], shortfalls: Set<Exchange.Shortfall>) {
    shortfalls = exchange.shortfalls
    let label = "\(exchange.method) \(exchange.url)"
    var sightings: [Sighting] = []
    // Each part has its own walk, so that damage in one hides nothing in the next.
    func walk(_ part: StaticString, _ read: (ValueSink) throws -> Void) {
      let problems = walker.walk(storedSize: 0) { sink in
        try label.withBytes { label in
          try sink.at(all: [.url(Self.format, label), .part(Self.format, Bytes(part))]) { try read(sink) }
        }
      }
      if !problems.isEmpty { shortfalls.insert(.undecodable) }
      sightings += collector.takeResult().sightings
    }
    walk("URL") { sink in try exchange.url.withBytes { try read(link: $0, with: sink) } }
    let sides = [(Side.request, withNewHeaders(exchange.request, to: exchange.url)), (.response, exchange.response)]
    for (side, message) in sides {
      walk(side.header) { sink in for header in message.headers { try read(header, with: sink) } }
      walk(side.body) { try read(bodyOf: message, with: $0) }
    }
    for (side, message) in sides {
      for frame in message.frames { walk(side.body) { try frame.withBytes($0.data) } }
    }
    return (sightings, shortfalls)
  }

  /// The headers that say how to read the body stay.
  private func withNewHeaders(_ request: Exchange.Message, to url: String) -> Exchange.Message {
    if headersSent.count > 100_000 { headersSent = [] }
    let host = url.pathParts.dropFirst().first ?? ""
    var request = request
    request.headers.removeAll {
      !$0.name.lowercased().hasPrefix("content-") && !headersSent.insert([host, $0.name, $0.value].hashValue).inserted
    }
    return request
  }

  private func read(_ header: Exchange.Field, with sink: ValueSink) throws {
    try header.name.withBytes { name in
      try header.value.withBytes { value in
        try sink.at(.key(Self.format, name)) {
          if name.isOne(of: ["location", "referer", ":path"]) { return try read(link: value, with: sink) }
          // Firefox joins headers of one name with line feeds.
          for line in value.lines { try sink.text(line) }
          guard name.endsIgnoringCase(with: "authorization"), value.startsIgnoringCase(with: Bytes("basic ")) else {
            return
          }
          try value.from(6).decodedFromBase64.withBytes { try read(passwordAfterUserIn: $0, with: sink) }
        }
      }
    }
  }

  private func read(passwordAfterUserIn pair: Bytes, with sink: ValueSink) throws {
    guard let colon = pair.firstIndex(of: UInt8(ascii: ":")) else { return }
    let password = pair.from(colon + 1)
    // Many services take a key as the user, with an empty password or a single letter.
    guard password.count > 1 else {
      return try sink.at(.key(Self.format, Bytes("api_key"))) { try sink.text(pair.upTo(colon)) }
    }
    try sink.at(.key(Self.format, Bytes("password"))) { try sink.text(password) }
  }

  private func read(link: Bytes, with sink: ValueSink) throws {
    let address = link.upTo(link.skip(from: 0) { $0 != "?" && $0 != "#" })
    try sink.text(address)
    if let start = address.firstIndex(of: Bytes("://")).map({ $0 + 3 }) {
      let authority = address.slice(start, address.skip(from: start) { $0 != "/" })
      let user = authority.upTo(authority.skipBack(from: authority.count) { $0 != "@" } - 1)
      try user.percentDecoded.withBytes { try read(passwordAfterUserIn: $0, with: sink) }
    }
    try read(form: link.from(address.count + 1), separators: Bytes("&#?"), with: sink)
  }

  private func read(form: Bytes, separators: Bytes, with sink: ValueSink) throws {
    var start = 0
    while start < form.count {
      let pair = form.slice(start, form.skip(from: start) { !separators.contains($0) })
      start += pair.count + 1
      guard let sign = pair.firstIndex(of: UInt8(ascii: "=")) else {
        try sink.text(pair)
        continue
      }
      let name = pair.upTo(sign).percentDecoded
      var value = pair.from(sign + 1).array
      // A plus stands for a space, except in base64 that an app has not escaped.
      if value.contains(UInt8(ascii: "+")),
        !name.identifierWords.withBytes({ $0.has(anyOf: ["token", "key", "secret"]) })
      {
        value.replace("+".utf8, with: " ".utf8)
      }
      try read(value.withBytes(\.percentDecoded), named: name, with: sink)
    }
  }

  private func read(_ value: [UInt8], named name: [UInt8], with sink: ValueSink) throws {
    try name.withBytes { try sink.entry(.key(Self.format, $0)) { try value.withBytes(sink.data) } }
  }

  private func read(bodyOf message: Exchange.Message, with sink: ValueSink) throws {
    for field in message.fields {
      // Some tools list a form's fields as they were sent, and others unescaped.
      for value in [field.value.withBytes(\.percentDecoded), Array(field.value.utf8)].withoutRepeats {
        try read(value, named: field.name.withBytes(\.percentDecoded), with: sink)
      }
    }
    guard !message.body.isEmpty, !message.isAsset else { return }
    try message.body.withBytes { sent in
      let body = unpacked(sent, encoding: message.header("content-encoding")?.lowercased() ?? "")
      guard Self.isForm(body, ofType: message.type) else { return try sink.data(body) }
      try read(form: body.trimmed, separators: Bytes("&"), with: sink)
    }
  }

  /// A proxy may have unpacked the body and left the header. The readers know the other compressions by their content.
  private func unpacked(_ body: Bytes, encoding: String) -> Bytes {
    if body.looksLikeText { return body }
    if encoding.contains("br") { shortfalls.insert(.brotli) }
    var framing = Inflater.Framing.gzip
    if body.uint16(at: 0) != 0x1F8B {
      guard encoding == "deflate" else { return body }
      framing = Inflater.hasZlibHeader(body) ? .zlib : .raw
    }
    inflated.removeAll()
    do {
      if try InflatingStream(framing, borrowing: body).fill(inflated, to: Exchange.largestPart) {
        shortfalls.insert(.tooLarge)
      }
    } catch {
      shortfalls.insert(.undecodable)
    }
    return inflated.bytes
  }

  /// Apps also send JSON under a form's type, and forms under none.
  private static func isForm(_ body: Bytes, ofType type: String) -> Bool {
    let endOfName = body.skip(from: 0) { $0.isAlphanumeric || Bytes("_-.%[]+&$").contains($0) }
    guard endOfName > 0, body[endOfName] == "=" else { return false }
    return type.contains("urlencoded") || !body.trimmed.contains(where: \.isWhitespace)
  }
}

extension Bytes {
  var percentDecoded: [UInt8] {
    let buffer = ByteBuffer()
    Escaping.percent.decode(self, into: buffer)
    return buffer.array
  }
}
