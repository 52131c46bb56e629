import AtRestModel
import AtRestSupport

/// A detector with its expressions compiled.
final class CompiledDetector: Sendable {
  typealias Secret = (range: Range<Int>, claim: Claim)

  /// How far before its anchor a match may start, and how far after it end.
  private static let reach = (before: 128, after: 16 << 10)

  let detector: Detector
  private let pattern: Expression?
  private let keys: Expression?
  private let value: Expression?

  init(_ detector: Detector) throws {
    func compile(_ text: String?, _ field: String) throws -> Expression? {
      do { return try text.map { try Expression($0, name: detector.id) } } catch {
        throw AuditError("detector '\(detector.id)': \(field): \(error)")
      }
    }
    self.detector = detector
    pattern = try compile(detector.pattern, "pattern")
    keys = try compile(detector.keys, "keys")
    value = try compile(detector.value, "value")
    guard keys != nil || (pattern != nil && (!detector.anchors.isEmpty || detector.shape != nil)) else {
      throw AuditError("detector '\(detector.id)' needs anchors with a pattern, or keys")
    }
    guard detector.anchors.allSatisfy({ $0.utf8.count >= 3 && !$0.utf8.contains(0) }) else {
      throw AuditError("detector '\(detector.id)': an anchor needs at least 3 characters")
    }
  }

  /// The secret at an anchor.
  func secret(near anchor: Range<Int>, in text: Bytes, using workspace: Expression.Workspace) -> Secret? {
    guard let pattern else { return secret(assignedAt: anchor, in: text, using: workspace) }
    let subject = text.upTo(anchor.upperBound + Self.reach.after)
    var start = max(0, anchor.lowerBound - Self.reach.before)
    while start < anchor.upperBound,
      let match = pattern.match(in: subject, starts: start...anchor.upperBound - 1, using: workspace)
    {
      if match.whole.upperBound > anchor.lowerBound {
        return checked(match.group, in: text).map {
          ($0, detector.kind == .token ? Claim(ofFormAt: $0, in: text) : .firm)
        }
      }
      start = match.whole.upperBound
    }
    return nil
  }

  /// The first secret in a value of the detector's shape.
  func secret(inShaped text: Bytes, using workspace: Expression.Workspace) -> Secret? {
    pattern?.match(in: text, using: workspace).flatMap { checked($0.group, in: text) }.map { ($0, .firm) }
  }

  /// `words` is a name as `Detector.keys` sees it.
  func knows(name words: Bytes, using workspace: Expression.Workspace) -> Bool {
    keys?.match(in: words, using: workspace) != nil
  }

  /// The secret in a value whose name the detector knows.
  func secret(in whole: Bytes, named name: Bytes, using workspace: Expression.Workspace) -> Secret? {
    guard whole.looksLikeText else {
      let isKey = detector.kind == .key && whole.looksLikeRawKey
      return isKey ? (0..<whole.count, Claim(name: name)) : nil
    }
    var range = range(inNamed: whole.unwrapped, of: whole, using: workspace)
    // A user's expression may expect the quotes.
    if range == nil && detector.kind == nil { range = self.range(inNamed: whole, of: whole, using: workspace) }
    guard let range else { return nil }
    return (range, detector.kind == .token || detector.kind == .key ? Claim(name: name) : .firm)
  }

  private func range(inNamed text: Bytes, of whole: Bytes, using workspace: Expression.Workspace) -> Range<Int>? {
    let matched = value.map { $0.match(in: text, using: workspace)?.group } ?? 0..<text.count
    guard !text.isEmpty, let matched, let range = checked(matched, in: text), let start = whole.offset(of: text) else {
      return nil
    }
    return start + range.lowerBound..<start + range.upperBound
  }

  /// Reads `name=value`, `"name": "value"` or `name: Optional("value")` around an anchor that is part of the name.
  private func secret(assignedAt anchor: Range<Int>, in text: Bytes, using workspace: Expression.Workspace) -> Secret? {
    let near = text.upTo(anchor.upperBound + 48)
    let endOfName = near.skip(from: anchor.upperBound) { $0.isAlphanumeric || $0 == "_" }
    let sign = near.skip(from: endOfName) { $0 == " " || $0 == "\"" || $0 == "'" }
    // Neither a comparison nor a list with colons, such as an ARN, assigns anything.
    let isInList = near[anchor.lowerBound - 1] == ":" && near[anchor.lowerBound - 2].isDigit && near[sign + 1] != " "
    guard near[sign] == "=" ? near[sign + 1] != "=" : near[sign] == ":" && !isInList else { return nil }
    var start = near.skip(from: sign + 1) { $0 == " " }
    if text.from(start).starts(with: "Optional(") { start += 9 }
    let quote = text[start] == "\"" || text[start] == "'" ? text[start] : nil
    if quote != nil { start += 1 }
    let end = text.upTo(start + ValueDetection.longestValue).skip(from: start) { byte in
      quote.map { byte != $0 && byte >= 0x20 } ?? (byte > 0x20 && byte < 0x7F && !Bytes("&;,\"'<>)]}\\").contains(byte))
    }
    // An escaped character would pass for a mix of letters and digits. The value comes again once it is unescaped.
    let isEscaped = text.slice(start, end + 2).firstIndex(of: Bytes("\\u")) != nil
    guard !isEscaped, let name = text.nameAssigned(before: start),
      name.array.identifierWords.withBytes({ knows(name: $0, using: workspace) }), text.slice(start, end).looksLikeText,
      let (within, claim) = secret(in: text.slice(start, end), named: name, using: workspace)
    else { return nil }
    let range = start + within.lowerBound..<start + within.upperBound
    return (
      range, detector.kind == nil ? claim : claim.inText(text, at: range, named: name, isKey: detector.kind == .key)
    )
  }

  private func checked(_ range: Range<Int>, in text: Bytes) -> Range<Int>? {
    let secret = text.slice(range.lowerBound, range.upperBound)
    if let check = detector.check { return check.accepts(secret) ? range : nil }
    switch detector.kind {
    case .token, .key, .cookie, .pushToken:
      return secret.looksGenerated ? range : nil
    case .recoveryPhrase:
      return RecoveryPhrase(startOf: secret).map { range.lowerBound..<range.lowerBound + $0.length }
    case .password, .address, nil:
      return range
    }
  }
}
