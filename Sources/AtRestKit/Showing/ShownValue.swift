import AtRestReading
import AtRestReports
import AtRestSupport
import Foundation

/// A leaf that owns its text.
package struct ShownValue {
  let trail: [OwnedStep]
  /// Text as it is, and the start of other bytes as `<hex>`.
  package let value: String
  package let isDeleted: Bool
  /// The same, but a picture or the like is named.
  let readable: String
  /// What it is, if it is a picture or the like.
  let media: String?
  let cookie: CookieFlags?

  init(_ leaf: Leaf) {
    trail = leaf.trail
    value = leaf.text
    isDeleted = leaf.isDeleted
    let bytes = leaf.value.bytes
    media = leaf.value.kind == .bytes && bytes.count > 64 ? MediaFile.name(of: bytes) : nil
    readable = media.map { "<\($0), \(bytes.count.counting("byte"))>" } ?? value
    cookie = leaf.cookie.flatMap(CookieFlags.init)
  }

  init(trail: [OwnedStep], value: String, isDeleted: Bool) {
    self.trail = trail
    self.value = value
    self.isDeleted = isDeleted
    readable = value
    media = nil
    cookie = nil
  }

  package var location: String { trail.location }

  /// Safe for a terminal.
  package var line: String { Self.line(at: location, value, isDeleted: isDeleted) }

  static func line(at location: String, _ value: String, isDeleted: Bool = false) -> String {
    ((isDeleted ? "deleted: " : "") + (location.isEmpty ? "" : "\(location) = ") + value).printable
  }
}

/// What a cookie jar records beside a value.
struct CookieFlags {
  let flags: String
  let expiry: String

  var remark: String { "flags: \(flags); expires: \(expiry)" }

  /// Nil for a cookie in a header, whose own text says all this.
  init?(_ cookie: Cookie) {
    guard let isSecure = cookie.isSecure else { return nil }
    let names = (isSecure ? ["Secure"] : []) + (cookie.isHTTPOnly == true ? ["HttpOnly"] : [])
    flags = names.isEmpty ? "none" : names.joined(separator: ", ")
    expiry = cookie.expiry.flatMap(Date.init(plausible:))?.toTheMinute ?? "session"
  }
}
