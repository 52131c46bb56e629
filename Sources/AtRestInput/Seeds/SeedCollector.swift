import AtRestModel

/// Checks the seeds of one file as they are read, and keeps what was assumed on the way.
final class SeedCollector {
  private static let mostLinesInWarning = 5

  let file: SavedText
  private var seeds: [Seed] = []
  private var firstUses: [String: (line: Int, value: String)] = [:]
  private var nextNumber: Int
  private var warnings: [(message: String, lines: [Int])] = []

  init(_ file: SavedText, firstNumber: Int) {
    self.file = file
    nextNumber = firstNumber
  }

  func add(name: String?, value: String, kind: String? = nil, line: Int) throws {
    let seed = Seed(
      name: name?.withoutOuterSpace ?? "seed-\(nextNumber)", value: value, kind: try self.kind(kind, line: line))
    if name == nil { nextNumber += 1 }
    if let defect = seed.defect { throw file.error(line: line, "the seed \(defect)") }
    let first = firstUses[seed.name] ?? (line, value)
    guard first.value == value else {
      throw file.error(line: line, "the name was used on line \(first.line) for another value. Rename one of them.")
    }
    firstUses[seed.name] = first
    if let doubt = seed.doubt { warn(line: line, doubt) }
    seeds.append(seed)
  }

  /// For a value that may have been through a spreadsheet.
  func refuseRoundedNumber(_ value: String, line: Int) throws {
    guard value.utf8.contains(UInt8(ascii: "+")), value.wholeMatch(of: /[0-9]([.,][0-9]+)?[eE]\+[0-9]+/) != nil else {
      return
    }
    throw file.error(
      line: line,
      "the value is a number in scientific notation, so its digits are lost. Format the cell as text and type it "
        + "again, or give it as a JSON string if it is meant.")
  }

  func warn(line: Int, _ message: String) {
    if let index = warnings.firstIndex(where: { $0.message == message }) {
      if warnings[index].lines.last != line { warnings[index].lines.append(line) }
    } else {
      warnings.append((message, [line]))
    }
  }

  func finish() throws -> SeedFile.Contents {
    guard !seeds.isEmpty else {
      throw AuditError("\(file.name): the file holds no seeds. Add the values that were typed into the app.")
    }
    let texts = warnings.map { message, lines in
      let shown = lines.prefix(Self.mostLinesInWarning).map(String.init).joined(separator: ", ")
      let more = lines.count > Self.mostLinesInWarning ? " and \(lines.count - Self.mostLinesInWarning) more" : ""
      return "\(file.name), \(lines.count == 1 ? "line" : "lines") \(shown)\(more): \(message)"
    }
    do {
      return SeedFile.Contents(seeds: try validated(seeds), warnings: texts)
    } catch {
      throw AuditError("\(file.name): \(error)")
    }
  }

  private func kind(_ text: String?, line: Int) throws -> Seed.Kind? {
    guard let text, !text.allSatisfy(\.isWhitespace) else { return nil }
    if let kind = Seed.Kind(typed: text) { return kind }
    let kinds = Seed.Kind.allCases.map(\.rawValue).joined(separator: ", ")
    throw file.error(line: line, "the kind is unknown. Leave it out or use one of: \(kinds).")
  }
}

extension Seed.Kind {
  init?(typed text: String) {
    self.init(rawValue: text.withoutOuterSpace.lowercased())
  }
}
