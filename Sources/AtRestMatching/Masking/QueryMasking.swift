import AtRestSupport

extension String {
  /// The text without the values of a query, whether or not a scheme comes before it.
  ///
  /// Nothing marks where a query ends, since apps put spaces and slashes into values. So it runs to the end of a path or
  /// key, and to the next `: ` of a message.
  package func withoutQueryValues(isMessage: Bool) -> String {
    guard utf8.contains(where: { $0 == "?" || $0 == "%" }) else { return self }
    let clauses = isMessage ? split(separator: ": ", omittingEmptySubsequences: false).map(String.init) : [self]
    return clauses.map { QuerySpelling.all.reduce($0) { text, spelling in text.withBytes(spelling.stripped) } }
      .joined(separator: ": ")
  }
}

/// The marks of a query, as they are or as a cache writes them into a file's name.
private struct QuerySpelling {
  static let all = [
    QuerySpelling(start: "?", sign: "=", separator: "&"), QuerySpelling(start: "%3F", sign: "%3D", separator: "%26"),
    QuerySpelling(start: "%3f", sign: "%3d", separator: "%26"),
  ]
  private static let mostNames = 6

  let start: StaticString
  let sign: StaticString
  let separator: StaticString

  func stripped(_ text: Bytes) -> String {
    var position = 0
    while let mark = text.firstIndex(of: Bytes(start), from: position) {
      position = mark + Bytes(start).count
      let word = text.slice(text.skipBack(from: mark) { $0 != " " }, mark)
      let query = text.from(position)
      // A question in prose is no query.
      if name(startingAt: query) != nil || word.firstIndex(of: Bytes("://")) != nil {
        return text.upTo(position).string + names(in: query.upTo(query.firstIndex(of: 0x23) ?? query.count))
      }
    }
    return text.string
  }

  private func names(in query: Bytes) -> String {
    var names: [String] = []
    var rest = query
    while !rest.isEmpty, names.count < Self.mostNames {
      let pair = rest.upTo(rest.firstIndex(of: Bytes(separator)) ?? rest.count)
      if !pair.isEmpty { names.append(name(startingAt: pair).map { "\($0)\(sign)…" } ?? "…") }
      rest = rest.from(pair.count + Bytes(separator).count)
    }
    return names.joined(separator: separator.description)
  }

  private func name(startingAt pair: Bytes) -> String? {
    guard let end = pair.upTo(80).firstIndex(of: Bytes(sign)), end > 0 else { return nil }
    return pair.upTo(end).contains(where: \.isWhitespace) ? nil : pair.upTo(end).string
  }
}
