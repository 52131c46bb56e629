import AtRestModel
import AtRestReading
import AtRestSupport

/// `Cookies.binarycookies`: a big-endian table of pages, each a little-endian table of cookies.
struct BinaryCookiesReader: FormatReader {
  /// The checksum and a constant lie between the last page and a property list.
  private static let footerSize = 12

  let format = Format("binary cookies", .cookieJar)
  var signature: Signature { .firstCharacter("c") }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    // The page count's high byte tells it from the word "cookie".
    probe.bytes.starts(with: "cook") && probe.bytes.count >= 8 && probe.bytes[4] == 0
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    var file = try ByteReader(bytes, at: 4)
    var sizes = ByteReader(try file.take(file.bigEndian(UInt32.self), times: 4))
    while !sizes.isAtEnd {
      let size = Int(try sizes.bigEndian(UInt32.self))
      try sink.budget.spend(visited: 0)
      // A page that is cut short still holds its first cookies.
      try sink.tolerating { try readPage(file.rest.upTo(size), with: sink) }
      try file.skip(size)
    }
    let settings = file.rest.from(Self.footerSize)
    if !settings.isEmpty { try sink.at(.part("cookies", Bytes("settings"))) { try sink.data(settings) } }
  }

  private func readPage(_ page: Bytes, with sink: ValueSink) throws {
    var header = ByteReader(page)
    guard try header.bigEndian(UInt32.self) == 0x100 else { throw ReadError.damaged("a cookie page has no signature") }
    var offsets = ByteReader(try header.take(header.littleEndian(UInt32.self), times: 4))
    while !offsets.isAtEnd {
      let rest = page.from(Int(try offsets.littleEndian(UInt32.self)))
      let record = rest.upTo(Int(rest.littleEndian(UInt32.self, at: 0)))
      try sink.budget.spend(visited: record.count)
      try sink.tolerating { try read(CookieRecord(record), with: sink) }
    }
  }

  private func read(_ cookie: CookieRecord, with sink: ValueSink) throws {
    func handOver(_ bytes: Bytes, as field: StaticString, kind: Value.Kind = .text) throws {
      guard !bytes.isEmpty else { return }
      try sink.at(.part("cookies", Bytes(field))) { try sink.visit(Value(bytes, kind)) }
    }
    try sink.at(.part("cookies", cookie.domain)) {
      try handOver(cookie.domain, as: "domain")
      try sink.entry(.key("cookies", cookie.name)) {
        try sink.within(cookie.facts) { try sink.text(cookie.value) }
      }
      // As a part, so that a detector does not take the path of a cookie called `token` for a token.
      try sink.at(.part("cookies", cookie.name)) {
        try handOver(cookie.path, as: "path")
        try handOver(cookie.comment, as: "comment")
        try handOver(cookie.commentURL, as: "comment URL")
        try handOver(cookie.properties, as: "properties", kind: .bytes)
      }
    }
  }
}

/// The strings of one cookie. They may lie in any order, each ended by a NUL.
private struct CookieRecord {
  private static let headerSize = 56
  private static let secureFlag: UInt32 = 1
  private static let httpOnlyFlag: UInt32 = 4
  /// Its dates count from 2001.
  private static let epoch = 978_307_200.0

  let domain, name, path, value, comment, commentURL: Bytes
  /// Whatever follows the last string.
  let properties: Bytes
  private(set) var facts: Cookie

  init(_ record: Bytes) throws {
    guard record.count >= Self.headerSize else { throw ReadError.damaged("a cookie is cut short") }
    var endOfStrings = Self.headerSize
    func string(offsetAt field: Int) throws -> Bytes {
      let start = Int(record.littleEndian(UInt32.self, at: field))
      guard start != 0 else { return .empty }
      guard start < record.count else { throw ReadError.damaged("a cookie's text lies outside it") }
      let end = record.firstIndex(of: 0, from: start) ?? record.count
      endOfStrings = max(endOfStrings, end + 1)
      return record.slice(start, end)
    }
    (domain, name, path) = (try string(offsetAt: 16), try string(offsetAt: 20), try string(offsetAt: 24))
    (value, comment) = (try string(offsetAt: 28), try string(offsetAt: 32))
    // The meaning of this field is uncertain, so a strange offset in it is no damage.
    commentURL = (try? string(offsetAt: 36)) ?? .empty
    properties = record.from(endOfStrings)

    let expiry = Double(bitPattern: record.littleEndian(UInt64.self, at: 40))
    let creation = Double(bitPattern: record.littleEndian(UInt64.self, at: 48))
    facts = Cookie(name: name)
    facts.domain = domain
    let flags = record.littleEndian(UInt32.self, at: 8)
    facts.isSecure = flags & Self.secureFlag != 0
    facts.isHTTPOnly = flags & Self.httpOnlyFlag != 0
    if expiry > 0 { facts.expiry = Self.epoch + expiry }
    if expiry > creation && creation > 0 { facts.lifetime = expiry - creation }
  }
}
