import AtRestModel
import AtRestSupport

/// A detector with its expressions compiled.
final class CompiledDetector: Sendable {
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
  func secret(near anchor: Range<Int>, in text: Bytes, using workspace: Expression.Workspace) -> Range<Int>? {
    guard let pattern else { return secret(assignedAt: anchor, in: text, using: workspace) }
    let subject = text.upTo(anchor.upperBound + Self.reach.after)
    var start = max(0, anchor.lowerBound - Self.reach.before)
    while start < anchor.upperBound,
      let match = pattern.match(in: subject, starts: start...anchor.upperBound - 1, using: workspace)
    {
      if match.whole.upperBound > anchor.lowerBound { return checked(match.group, in: text) }
      start = match.whole.upperBound
    }
    return nil
  }

  /// The first secret in a value of the detector's shape.
  func secret(inShaped text: Bytes, using workspace: Expression.Workspace) -> Range<Int>? {
    pattern?.match(in: text, using: workspace).flatMap { checked($0.group, in: text) }
  }

  /// `words` is a name as `Detector.keys` sees it.
  func knows(name words: Bytes, using workspace: Expression.Workspace) -> Bool {
    keys?.match(in: words, using: workspace) != nil
  }

  /// The secret in a value whose name the detector knows.
  func secret(inNamed text: Bytes, using workspace: Expression.Workspace) -> Range<Int>? {
    guard let value else { return text.isEmpty ? nil : checked(0..<text.count, in: text) }
    return value.match(in: text, using: workspace).flatMap { checked($0.group, in: text) }
  }

  /// Reads `name=value` or `"name": "value"` around an anchor that is part of the name.
  private func secret(assignedAt anchor: Range<Int>, in text: Bytes, using workspace: Expression.Workspace) -> Range<
    Int
  >? {
    let near = text.upTo(anchor.upperBound + 32)
    let sign = near.skip(from: near.skip(from: anchor.upperBound) { $0.isAlphanumeric || $0 == "_" }) {
      $0 == " " || $0 == "\""
    }
    guard near[sign] == "=" || near[sign] == ":" else { return nil }
    var start = near.skip(from: sign + 1) { $0 == " " }
    let quote = text[start] == "\"" || text[start] == "'" ? text[start] : nil
    if quote != nil { start += 1 }
    let end = text.upTo(start + 4096).skip(from: start) { byte in
      quote.map { byte != $0 && byte >= 0x20 } ?? (byte > 0x20 && byte < 0x7F && !Bytes("&;,\"'<>)]}\\").contains(byte))
    }
    // An escaped character would pass for a mix of letters and digits. The value comes again once it is unescaped.
    let isEscaped = text.slice(start, end + 2).firstIndex(of: Bytes("\\u")) != nil
    guard !isEscaped, let name = text.nameAssigned(before: start),
      name.array.identifierWords.withBytes({ knows(name: $0, using: workspace) }),
      let secret = secret(inNamed: text.slice(start, end), using: workspace)
    else { return nil }
    return start + secret.lowerBound..<start + secret.upperBound
  }

  private func checked(_ range: Range<Int>, in text: Bytes) -> Range<Int>? {
    detector.check?.accepts(text.slice(range.lowerBound, range.upperBound)) == false ? nil : range
  }
}
