import AtRestModel
import AtRestSupport

extension Report {
  /// What a developer has to fix: the findings of one store that have one fix.
  public struct Issue: Sendable, Hashable {
    /// The findings of one seed or rule.
    package struct Part: Sendable, Hashable {
      /// The seed's name, or what the rule finds, such as "bearer token".
      package let name: String
      /// Worst first, and never empty.
      package let findings: [Finding]

      package var values: Int { findings.distinctValues }
    }

    /// 32 hex digits, the same for the same store and fix in another install.
    public let id: String
    /// The start of `id`, long enough to tell it from the report's other issues.
    public let shortID: String
    /// Worst first, and never empty.
    public let findings: [Finding]
    package let standing: Finding.Standing
    /// The findings that it is rated and named by: one that is set aside does not count beside one that is open.
    let counted: [Finding]
    public let severity: Severity
    fileprivate let controls: Set<String>

    fileprivate init(id: String, shortID: String, findings: [Finding], controls: Set<String>) {
      self.id = id
      self.shortID = shortID
      self.findings = findings
      self.controls = controls
      let standings = findings.map { $0.standing(controls: controls) }
      let standing = Finding.Standing.allCases.first(where: standings.contains) ?? .open
      self.standing = standing
      counted =
        standings.allSatisfy { $0 == standing }
        ? findings : findings.filter { $0.standing(controls: controls) == standing }
      severity = counted[0].severity
    }

    package var worst: Finding { counted[0] }
    /// Such as "The password is in UserDefaults".
    public var title: String { counted.title }
    /// What someone who reads the values can do with them.
    public var impact: String { worst.impact }
    public var fix: String { worst.fix }
    public var container: String { worst.container }
    /// The file of its worst finding.
    public var path: String { worst.path }
    /// How many distinct values it is about.
    public var values: Int { counted.distinctValues }

    /// All its files, with `path` first.
    package var paths: [String] { counted.flatMap { [$0.path] + $0.otherPaths }.withoutRepeats }
    package var references: [String] { counted.flatMap(\.references).withoutRepeats }

    /// Worst first.
    package var parts: [Part] {
      counted.grouped { [$0.seed, $0.rule] }.map { Part(name: $0[0].seed ?? $0[0].content.name, findings: $0) }
    }
  }

  /// Worst first. Each finding is in exactly one.
  public var issues: [Issue] {
    let keys = findings.map(\.issueKey)
    let order = findings.indices.sorted { Finding.precedes(findings[$0], findings[$1]) }
    let groups = order.grouped { [findings[$0].input, findings[$0].containerRoot, keys[$0]] }
    let ids = Self.ids(for: groups.map { keys[$0[0]] })
    let sorted = ids.sorted()
    let shared = zip(sorted, sorted.dropFirst()).map { zip($0.utf8, $1.utf8).prefix(while: ==).count }
    let shortLength = max(6, 1 + (shared.max() ?? 0))
    let controls = controlSeeds
    return zip(ids, groups).map { id, group in
      Issue(id: id, shortID: String(id.prefix(shortLength)), findings: group.map { findings[$0] }, controls: controls)
    }.worstFirst
  }

  /// Where a report has two installs of one app, the second's issues are numbered.
  private static func ids(for keys: [String]) -> [String] {
    var counts: [String: Int] = [:]
    return keys.map { key in
      let number = (counts[key] ?? 0) + 1
      counts[key] = number
      return Finding.digest(of: [key, String(number)])
    }
  }
}

extension [Report.Issue] {
  /// Each with only its findings of one standing.
  package func keeping(_ standing: Finding.Standing) -> Self {
    let controls = first?.controls ?? []
    return keeping { $0.standing(controls: controls) == standing }
  }

  /// Under the same ids, with only some of their findings.
  package func keeping(where isWanted: (Finding) -> Bool) -> Self {
    compactMap { issue in
      if issue.findings.allSatisfy(isWanted) { return issue }
      let findings = issue.findings.filter(isWanted)
      guard !findings.isEmpty else { return nil }
      return Report.Issue(id: issue.id, shortID: issue.shortID, findings: findings, controls: issue.controls)
    }.worstFirst
  }

  fileprivate var worstFirst: Self { sorted { $0.severity > $1.severity } }
}

extension Finding {
  /// The folders whose files are all one store.
  private static let storeFolders: Set = ["NetworkCache", "CacheStorage", "Snapshots", "Saved Application State"]

  package static func digest(of parts: [String]) -> String {
    let text = ByteBuffer()
    defer { withExtendedLifetime(text) {} }
    for (index, part) in parts.enumerated() {
      if index > 0 { text.append(0) }
      text.append(part)
    }
    return Hex.encode(Digest.sha256.hash(text.bytes).prefix(16))
  }

  fileprivate var issueKey: String { "\(container)\0\(store)\0\(fix)" }

  /// Files that differ only in a UUID, a date or the like are one store too.
  private var store: String {
    let store = storePath.withoutVolatileParts
    // Logs are rotated by number.
    return concerns.contains(.log) ? store.filter { !$0.isNumber && $0 != "." } : store
  }

  private var storePath: String {
    let parts = path.pathParts
    if let index = parts.firstIndex(of: "fsCachedData") {
      return (parts[..<index] + ["Cache.db"]).joined(separator: "/")
    }
    return parts.firstIndex(where: Self.storeFolders.contains).map { parts[...$0].joined(separator: "/") } ?? path
  }
}

extension [Finding] {
  /// A report of release 0.1.0 does not group the detected values, so there each rule counts as one.
  var distinctValues: Int {
    guard count > 1 || first?.valueGroups.isEmpty == false else { return count }
    let valued = filter { !$0.isAboutPlace || !$0.valueGroups.isEmpty }
    guard !valued.isEmpty else { return count }
    let ungrouped = valued.filter(\.valueGroups.isEmpty).map { $0.seed ?? $0.value ?? $0.rule }
    let groups = Dictionary(flatMap { $0.valueGroups.map { ($0.key, $0.value) } }, uniquingKeysWith: Swift.max)
    return groups.values.reduce(Set(ungrouped).count, &+)
  }
}
