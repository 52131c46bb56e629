import AtRestDocuments
import AtRestReading
import AtRestSupport

/// A request or a response as `NSURLCache` stores it: a property list with an array of slots.
///
/// Slots move between versions, so each is known by its shape and not by its position.
struct CachedMessage {
  typealias Node = BinaryPlist.Node

  enum Side {
    case request, response

    var name: StaticString { self == .request ? "request" : "response" }
    var header: StaticString { self == .request ? "request header" : "response header" }
    var body: StaticString { self == .request ? "request body" : "response body" }
  }

  static let format: StaticString = "url-cache"
  private static let urlKey = "_CFURLString"
  private static let emptySlot: StaticString = "__CFURLRequestNullTokenString__"
  /// Holds all the other headers again, as the base64 of a property list.
  private static let headerCopyKey = "__hhaa__"
  /// Real messages have about twenty, which bounds the search for a label.
  private static let mostSlots = 64

  private let plist: BinaryPlist
  private let slots: Node

  init?(_ bytes: Bytes?) {
    guard let bytes, let plist = try? BinaryPlist(bytes), plist.root.count <= Self.mostSlots,
      let slots = plist.root["Array"], slots.kind == .array, slots.count <= Self.mostSlots
    else { return nil }
    self.plist = plist
    self.slots = slots
  }

  var url: String? { slots.elements.lazy.compactMap(Self.url).first }

  var method: String? {
    let isMethod = { (text: Bytes) in (1...20).contains(text.count) && text.allSatisfy { $0.isLetter || $0 == "-" } }
    return slots.elements.first { isMethod($0.narrowText) }?.string
  }

  private static func url(in slot: Node) -> String? { slot.count <= mostSlots ? slot[urlKey]?.string : nil }

  /// Hands over all of the message. `url` is the one that the exchange is known by.
  func handOver(as side: Side, url: String, with sink: ValueSink) throws {
    for (index, slot) in slots.elements.enumerated() where !slot.narrowText.equals(Self.emptySlot) {
      if let link = Self.url(in: slot) {
        let name: StaticString = link == url ? "URL" : side == .request ? "main document URL" : "response URL"
        try sink.at(.urlCachePart(name)) { try handOver(link: slot, with: sink) }
      } else if slot.kind == .dictionary {
        try sink.at(.urlCachePart(side.header)) { try handOver(headers: slot, with: sink) }
      } else if side == .request, let chunks = chunks(ofBody: slot) {
        try sink.at(.urlCachePart(side.body)) { try handOver(body: chunks, with: sink) }
      } else {
        try sink.at(.urlCachePart(side.name)) {
          try sink.at(.index(Self.format, index)) { try slot.walk(with: sink) }
        }
      }
    }
    try sink.at(.urlCachePart(side.name)) {
      for (key, value) in plist.root.entries where value.index != slots.index {
        try handOver(value, named: key, with: sink)
      }
    }
  }

  private func handOver(link: Node, with sink: ValueSink) throws {
    for (key, value) in link.entries {
      try key.string == Self.urlKey ? value.walk(with: sink) : handOver(value, named: key, with: sink)
    }
  }

  private func handOver(_ value: Node, named key: Node, as name: String? = nil, with sink: ValueSink) throws {
    guard let name = name ?? key.string else {
      try key.walk(with: sink)
      return try value.walk(with: sink)
    }
    try name.withBytes { try sink.entry(.key(Self.format, $0)) { try value.walk(with: sink) } }
  }

  // MARK: Headers

  private func handOver(headers: Node, with sink: ValueSink) throws {
    var spellings: [String: String] = [:]
    var copy: Bytes?
    for (key, value) in headers.entries {
      let name = key.string
      if name == Self.headerCopyKey, copy == nil, !value.narrowText.isEmpty {
        copy = value.narrowText
      } else {
        try handOver(value, named: key, with: sink)
        if let name { spellings[name.lowercased()] = name }
      }
    }
    guard let copy else { return }
    try sink.at(.position(Self.format, "__hhaa__")) {
      try sink.visit(Value(copy, .text)) { try handOver(headerCopy: copy, spellings: spellings, with: sink) }
    }
  }

  /// Gives each header the trail of its original, so that the two are one place.
  private func handOver(headerCopy text: Bytes, spellings: [String: String], with sink: ValueSink) throws {
    try sink.memory.withBuffer { decoded in
      Base64.decode(text, into: decoded)
      guard let headers = try? BinaryPlist(decoded.bytes).root, headers.kind == .dictionary else {
        return try sink.salvage(Value(text, .text), isText: true)
      }
      try sink.visit(Value(decoded.bytes, .bytes)) {
        for (key, values) in headers.entries {
          try handOver(values, named: key, as: key.string.flatMap { spellings[$0.lowercased()] }, with: sink)
        }
      }
    }
  }

  // MARK: The body

  private func chunks(ofBody slot: Node) -> [Bytes]? {
    if let whole = slot.data { return [whole] }
    let chunks = slot.elements.compactMap(\.data)
    // Chunks may be shared, so a small list could name a huge body.
    let isBounded = chunks.reduce(0) { $0 + $1.count } <= 4 * plist.size
    return !chunks.isEmpty && chunks.count == slot.count && isBounded ? chunks : nil
  }

  private func handOver(body chunks: [Bytes], with sink: ValueSink) throws {
    if chunks.count == 1 { return try sink.data(chunks[0]) }
    try sink.memory.holding(chunks.reduce(0) { $0 + $1.count }) {
      try sink.decoded { body in for chunk in chunks { body.append(chunk) } }
    }
  }
}

extension Step {
  static func urlCachePart(_ name: StaticString) -> Step { .part(CachedMessage.format, Bytes(name)) }
}
