import AtRestModel

/// The seeds against the kinds of place that they were found in.
struct SeedGrid {
  /// The first that applies names a finding's place.
  private static let placeByConcern: [(Concern, String)] = [
    (.keychain, "Keychain"), (.snapshot, "Snapshots"), (.fileName, "File names"), (.thirdParty, "SDKs"),
    (.httpCache, "URL cache"),
    (.cookie, "Cookies"), (.webStorage, "Web storage"), (.userDefaults, "UserDefaults"), (.log, "Logs"),
    (.keyboardCache, "Keyboard"), (.pasteboard, "Pasteboard"), (.memoryDump, "Memory"),
  ]
  private static let databaseFormats: Set = ["sqlite", "realm", "leveldb", "mmkv", "hive", "couchbase"]

  private let report: Report

  init(_ report: Report) {
    self.report = report
  }

  private static func place(of finding: Finding) -> String {
    placeByConcern.first { finding.concerns.contains($0.0) }?.1
      ?? (finding.trail.contains { databaseFormats.contains($0.format.lowercased()) } ? "Databases" : "Other files")
  }

  var markup: Markup {
    let cells = Dictionary(grouping: report.findings.enumerated().filter { $1.seed != nil }) {
      [$0.element.subject, Self.place(of: $0.element)]
    }
    let used = Set(cells.keys.map { $0[1] })
    let places = (["Databases"] + Self.placeByConcern.map(\.1) + ["Other files"]).filter(used.contains)
    let rows: [Markup] = report.seeds.map { seed in
      let row: [Markup] = places.map { place in
        guard let found = cells[[seed.name, place]], let worst = found.first else {
          return "<td class=\"muted\">·</td>"
        }
        let severity = worst.element.severity.rawValue
        return
          "<td><a class=\"badge \(severity)\" href=\"#f\(worst.offset)\" title=\"\(severity)\">\(found.count.grouped)</a></td>"
      }
      let absent: Markup = "<td colspan=\"\(max(1, places.count))\" class=\"muted\">not found</td>"
      return "<tr><th>\(seed.name)</th>\(seed.findings == 0 ? [absent] : row)</tr>"
    }
    return """
      <div class="scroll"><table class="grid"><thead><tr><th></th>\(places.map { "<th>\($0)</th>" })</tr></thead>
      <tbody>\(rows)</tbody></table></div>
      """
  }
}
