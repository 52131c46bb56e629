import AtRestModel

/// Seeds in JSON or JSON Lines.
struct JSONSeeds {
  private let collector: SeedCollector
  private var file: SavedText { collector.file }

  init(_ collector: SeedCollector) {
    self.collector = collector
  }

  /// A password can start with a bracket too, so broken JSON is known by what follows the bracket.
  static func recognizes(_ file: SavedText) -> Bool {
    let lines = file.lines.lazy.map(\.text.withoutOuterSpace)
    guard let first = lines.first(where: { !$0.isEmpty && !isComment($0) }) else { return false }
    let opensText = /[\[{]\s*($|["'“{]|\/[\/*]|\w+\s*:)/
    let opensNumbers = /\[\s*[-+]?[0-9][-+0-9.eE,\s]*("|\]?$)/
    let opensComment = /\/\*(\s|\*|$|.*\*\/)/
    if first.starts(with: opensText) || first.starts(with: opensNumbers) || first.starts(with: opensComment) {
      return true
    }
    return ["[", "{"].contains(where: first.hasPrefix) && (try? SavedJSON.value(in: file)) != nil
  }

  private static func isComment(_ line: String) -> Bool { line.hasPrefix("//") || line.hasPrefix("#") }

  func read() throws {
    let lines = file.nonBlankLines.filter { !Self.isComment($0.text.withoutOuterSpace) }
    let isJSONLines =
      lines.count > 1 && lines[0].text.contains("}") && lines.allSatisfy { $0.text.withoutOuterSpace.hasPrefix("{") }
    guard isJSONLines else { return try read(document: SavedJSON.value(in: file)) }
    for line in lines { try read(item: SavedJSON.value(on: [line], of: file)) }
  }

  private func read(document: SavedJSON) throws {
    guard case .object(let members) = document.content else { return try read(item: document) }
    let wrappers = members.filter { $0.key.lowercased() == "seeds" && !$0.value.isScalar }
    if !wrappers.isEmpty {
      for other in members where other.key.lowercased() != "seeds" || other.value.isScalar {
        collector.warn(line: other.value.line, #"a key beside "seeds" was ignored. Move it inside if it is a seed."#)
      }
      for wrapper in wrappers { try read(document: wrapper.value) }
    } else if members.count == 1, case .array(let items) = members[0].value.content, !items.contains(where: \.isScalar)
    {
      try read(item: members[0].value)
    } else if members.contains(where: { SeedField.value.isUsualSpelling($0.key) && $0.value.isScalar }) {
      // Alone, {"key": …, "secret": …} is two seeds, so only "value" makes the object one.
      guard members.allSatisfy({ member in SeedField.allCases.contains { $0.isSpelled(member.key) } }) else {
        throw file.error(
          line: document.line,
          #"the object could be one seed or several. Put it in [ ] if it is one, or rename its key "value"."#)
      }
      try read(record: members, line: document.line)
    } else {
      try members.forEach(read(pair:))
    }
  }

  private func read(item: SavedJSON) throws {
    switch item.content {
    case .array(let items):
      for item in items {
        if case .array = item.content {
          throw file.error(line: item.line, #"a list inside a list. Write each seed as {"name": …, "value": …}."#)
        }
        try read(item: item)
      }
    case .object(let members) where members.count == 1 && !SeedField.allCases.contains { $0.isSpelled(members[0].key) }:
      try read(pair: members[0])
    case .object(let members):
      try read(record: members, line: item.line)
    default:
      try collector.add(name: nil, value: text(of: item), line: item.line)
    }
  }

  private func read(pair: SavedJSON.Member) throws {
    if case .object(let members) = pair.value.content {
      try read(record: members, named: pair.key, line: pair.value.line)
    } else {
      try collector.add(name: pair.key, value: text(of: pair.value), line: pair.value.line)
    }
  }

  private func read(record members: [SavedJSON.Member], named outerName: String? = nil, line: Int) throws {
    func field(_ field: SeedField) throws -> SavedJSON? {
      let found = field.positions(in: members.map(\.key)).map { members[$0].value }
      guard found.count < 2 else {
        throw file.error(line: found[1].line, "the seed has a second \(field). Keep one, or make two seeds.")
      }
      return found.first
    }
    guard let value = try field(.value) else {
      throw file.error(line: line, #"the seed has no "value". Write it as {"name": …, "value": …}."#)
    }
    let name = try outerName ?? field(.name).map(text)
    if name == nil
      && members.contains(where: { !SeedField.value.isSpelled($0.key) && !SeedField.kind.isSpelled($0.key) })
    {
      collector.warn(line: line, #"the seed has no "name", so it was numbered and its other keys were ignored."#)
    }
    try collector.add(name: name, value: text(of: value), kind: field(.kind).map(text), line: value.line)
  }

  private func text(of value: SavedJSON) throws -> String {
    switch value.content {
    case .string(let text):
      return text
    case .number(let literal):
      try collector.refuseRoundedNumber(literal, line: value.line)
      return literal
    case .null:
      return ""
    case .bool, .array, .object:
      throw file.error(line: value.line, "expected text or a number. Give each seed one value, in double quotes.")
    }
  }
}

extension SavedJSON {
  fileprivate var isScalar: Bool {
    switch content {
    case .array, .object: false
    default: true
    }
  }
}
