import AtRestSupport

extension String {
  /// The text with each URL in it stripped of its user information, query values and fragment.
  /// Fingerprints of both versions rest on it, so it must not change.
  package var withoutURLSecrets: String {
    guard utf8.contains(where: { $0 == "?" || $0 == ":" || $0 == "%" }) else { return self }
    return split(separator: " ", omittingEmptySubsequences: false).map { String($0).withBytes(Self.stripped) }
      .joined(separator: " ")
  }

  private static func stripped(_ word: Bytes) -> String {
    let plain = strippedIfPlain(word)
    guard plain.lowercased().contains("%3a%2f%2f") else { return plain }
    return plain.split(separator: "/", omittingEmptySubsequences: false).map(strippedIfEncoded).joined(separator: "/")
  }

  /// Caches name a file after its URL, percent-encoded.
  private static func strippedIfEncoded(_ name: Substring) -> String {
    let delimiters = [":": "%3A", "/": "%2F", "?": "%3F", "#": "%23", "@": "%40", "=": "%3D", "&": "%26", ";": "%3B"]
    let url = delimiters.reduce(String(name)) {
      $0.replacing($1.value, with: $1.key).replacing($1.value.lowercased(), with: $1.key)
    }
    let stripped = url.withBytes(strippedIfPlain)
    return stripped == url ? String(name) : delimiters.reduce(stripped) { $0.replacing($1.key, with: $1.value) }
  }

  /// Where the host starts. A password may hold an unescaped `/`, which would seem to end the authority.
  private static func startOfHost(in word: Bytes, authority: Int) -> Int {
    let end = word.skip(from: authority) { $0 != "/" && $0 != "?" && $0 != "#" }
    let seeming = word.slice(authority, end)
    let hasOddPort = seeming.contains(0x3A) && seeming[seeming.skipBack(from: seeming.count) { $0.isDigit } - 1] != ":"
    let limit = seeming.contains(0x40) || hasOddPort ? word.skip(from: end) { $0 != "?" } : end
    return Swift.max(authority, word.skipBack(from: limit) { $0 != "@" })
  }

  private static func strippedIfPlain(_ word: Bytes) -> String {
    // Caches also use a path with its query as a key.
    let isRelative =
      word[0] == "/" && word.firstIndex(of: UInt8(ascii: "?")).map { word.from($0).contains(0x3D) } == true
    guard let authority = isRelative ? 0 : word.firstIndex(of: Bytes("://")).map({ $0 + 3 }) else { return word.string }
    let host = startOfHost(in: word, authority: authority)
    let endOfPath = word.skip(from: host) { $0 != "?" && $0 != "#" && $0 != ";" }
    let base = word.upTo(authority).string + word.slice(host, endOfPath).string
    guard word[endOfPath] == "?" else { return endOfPath < word.count ? base + "…" : base }
    let query = word.slice(endOfPath + 1, word.skip(from: endOfPath) { $0 != "#" }).string
    let names = query.split(separator: "&").map { pair in pair.firstIndex(of: "=").map { "\(pair[..<$0])=…" } ?? "…" }
    return base + "?" + names.prefix(6).joined(separator: "&")
  }
}
