import AtRestModel
import AtRestReading
import AtRestSupport

/// What a seed from traffic is called. It goes into fingerprints, so it has only words, and `*` for all that may differ
/// between two captures of one flow.
struct TrafficName: Hashable {
  private static let longestPart = 48
  private static let mostSegments = 8

  let field: String
  /// As in `POST /login`.
  let request: String
  /// Whether it is in a header, a cookie or a URL, which go with requests of every kind.
  let isInEnvelope: Bool

  var text: String { "\(field) from \(request)" }

  init(of sighting: Sighting) {
    let label = sighting.trail.first?.name.split(separator: " ", maxSplits: 1, omittingEmptySubsequences: false) ?? []
    let part = sighting.trail.dropFirst().first?.name ?? ""
    request = Self.request(method: String(label.first ?? ""), url: String(label.last ?? ""))
    field = Self.field(of: sighting) ?? "a value in the \(part)"
    isInEnvelope = !part.hasSuffix("body")
  }

  static func request(method: String, url: String) -> String {
    let address = String(url.prefix { $0 != "?" && $0 != "#" })
    let segments = address.pathParts.dropFirst(address.hasPrefix("/") ? 0 : 2).prefix(mostSegments)
    let path = segments.map { wordsOrStar(String($0.prefix { $0 != ";" })) }.joined(separator: "/")
    return "\(method.count <= 10 && method.allSatisfy(\.isLetter) ? method.uppercased() : "*") /\(path)"
  }

  private static func field(of sighting: Sighting) -> String? {
    let steps = sighting.trail.filter { $0.role == .key || $0.format == "name" }
    if sighting.cookie != nil, let cookie = steps.first(where: { $0.format == "cookie" }) {
      return "\(wordsOrStar(cookie.name)) cookie"
    }
    var names = steps.map { $0.noteIdentifiesPlace ? $0.note : $0.name }.filter { $0.lowercased() != "value" }
    // HTTP/2 writes the names of headers in lower case, and either version may be used for one request.
    if !names.isEmpty, sighting.trail.dropFirst().first?.name.hasSuffix("header") == true {
      names[0] = names[0].split(separator: "-").map { $0.lowercased().capitalizedFirst }.joined(separator: "-")
    }
    guard let own = names.popLast() else { return nil }
    // As in `refresh: {token: …}`.
    if own == "token", let parent = names.last, ["access", "refresh", "id"].contains(parent) {
      return "\(parent).token"
    }
    return wordsOrStar(own)
  }

  private static func wordsOrStar(_ text: String) -> String {
    text.withBytes { bytes in
      let isPlain =
        bytes.count <= longestPart && bytes.allSatisfy { $0.isAlphanumeric || Bytes("_-.:[]$").contains($0) }
      return isPlain && !bytes.isEmpty && !bytes.hasPart { !$0.isEmpty && !isWord($0) } ? text : "*"
    }
  }

  /// `login`, `signInWithPassword`, `oauth2`, `2fa` and `v12` are words.
  private static func isWord(_ part: Bytes) -> Bool {
    let digits = part.count(where: \.isDigit)
    if part[0].lowercased == "v" && digits == part.count - 1 { return digits <= 2 }
    let humps = (1..<part.count).count { part[$0] != part[$0].lowercased && part[$0 - 1] == part[$0 - 1].lowercased }
    let hasDigitInside = part.slice(1, part.count - 1).contains(where: \.isDigit)
    return digits <= 1 && digits < part.count && !hasDigitInside && 4 * humps <= part.count && !part.readsAsNoise
  }
}
