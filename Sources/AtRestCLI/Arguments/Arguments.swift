import AtRestKit
import AtRestSupport

/// The operands and options that a command was given. No error repeats an option's value, which could be a seed.
struct Arguments {
  private(set) var operands: [String] = []
  var configuration: Configuration?
  private var values: [String: [String]] = [:]

  init(_ words: [String], for command: Command) throws {
    var rest = words[...]
    while let word = rest.popFirst() {
      if word == "--" {
        operands += rest
        break
      }
      guard word.hasPrefix("-"), word != "-" else {
        operands.append(word)
        continue
      }
      let flag = String(word.prefix { $0 != "=" })
      let attached = flag.count < word.count ? String(word.dropFirst(flag.count + 1)) : nil
      let option = try Self.option(flag, of: command)
      if option.valueName == nil && attached != nil { throw AuditError("\(option.flag) takes no value") }
      let next = rest.first.flatMap { $0.hasPrefix("--") ? nil : $0 }
      guard let value = option.valueName == nil ? "" : attached ?? next else {
        throw AuditError("\(option.flag) needs a value: \(option.synopsis)")
      }
      if option.valueName != nil && attached == nil { rest.removeFirst() }
      try add(value, for: option)
    }
    guard command.operandCount.contains(operands.count) else {
      let problem = operands.count < command.operandCount.lowerBound ? "too few" : "too many"
      throw AuditError("\(problem) arguments; usage: \(Help.usage(of: command))")
    }
    try applyConfiguration(for: command)
  }

  private static func option(_ flag: String, of command: Command) throws -> Option {
    if let option = command.options.first(where: { $0.flag == flag || $0.shortName.map { "-\($0)" } == flag }) {
      return option
    }
    let hint = flag.nearest(in: command.options.map(\.flag)).first.map { "did you mean \($0)?" }
    throw AuditError("\(command.name) has no option \(flag); \(hint ?? "see 'atrest \(command.name) --help'")")
  }

  mutating func add(_ value: String, for option: Option) throws {
    if option.valueName != nil, !option.isRepeatable, values[option.name] != nil {
      throw AuditError("\(option.flag) can be given only once")
    }
    let choice = option.choices.first { $0.lowercased() == value.lowercased() }
    guard option.choices.isEmpty || choice != nil else {
      throw AuditError("\(option.flag) takes one of \(option.choices.joined(separator: ", "))")
    }
    values[option.name, default: []].append(choice ?? value)
  }

  func has(_ option: Option) -> Bool { values[option.name] != nil }
  func all(_ option: Option) -> [String] { values[option.name] ?? [] }
  subscript(option: Option) -> String? { values[option.name]?.last }

  func number(_ option: Option, in range: ClosedRange<Int>) throws -> Int? {
    guard let text = self[option] else { return nil }
    guard let number = Int(text), range.contains(number) else {
      throw AuditError("\(option.flag) takes a whole number from \(range.lowerBound) to \(range.upperBound)")
    }
    return number
  }
}
