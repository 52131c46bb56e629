import AtRestInput
import AtRestMatching
import AtRestModel

extension Detector {
  /// Reads a JSON list of detectors, and runs the examples of each.
  public static func read(fromFile path: String) throws -> [Detector] {
    let text = try UserFile(path: path).text()
    let root = try SavedJSON.value(in: text)
    let items = if case .array(let items) = root.content { items } else { [root] }
    guard !items.isEmpty else { throw AuditError("\(text.name): the file holds no detectors") }
    return try items.map { try Detector($0, in: text) }
  }

  private init(_ json: SavedJSON, in text: SavedText) throws {
    let names = [
      "id", "summary", "severity", "category", "anchors", "pattern", "keys", "value", "check", "examples",
      "counterexamples",
    ]
    let object = try SettingsObject(json, in: text, names: names)
    func examples(_ name: String) throws -> [Example] {
      try object.list(name).map { item in
        if case .string(let value) = item.content { return Example(nil, value) }
        let pair = try SettingsObject(item, in: text, names: ["key", "value"])
        return Example(try pair.string("key"), try pair.string("value") ?? "")
      }
    }
    try self.init(
      id: object.required("id"), summary: object.string("summary") ?? object.required("id"),
      severity: object.choice("severity") ?? .medium, category: object.choice("category") ?? .secret,
      anchors: object.strings("anchors"), pattern: object.string("pattern"), keys: object.string("keys"),
      value: object.string("value"), check: object.choice("check"), examples: examples("examples"),
      counterexamples: examples("counterexamples"))
    guard !self.examples.isEmpty else {
      throw object.error(at: "id", "detector '\(id)' needs an example that it matches")
    }
    let failures: [String]
    do { failures = try failedExamples().map { "detector '\(id)': \($0)" } } catch { failures = ["\(error)"] }
    if let failure = failures.first { throw object.error(at: "id", failure) }
  }
}
