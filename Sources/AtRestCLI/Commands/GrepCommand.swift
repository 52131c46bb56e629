import AtRestInput
import AtRestKit
import AtRestSupport
import Foundation

extension Command {
  static let grep = Command(
    name: "grep", operands: "PATTERN INPUT...", operandCount: 0...Int.max, operandUses: [nil, .input],
    summary: "Search everything decoded, live and deleted, and the raw bytes, for a regular expression",
    discussion: "PATTERN is in PCRE2's syntax, as with grep -P. Keys, values, keychain items and file names are all "
      + "searched. Each match is printed once, at its deepest place. Values are not masked.",
    options: GrepOption.all + [.app, .evidence, .passwordFile, .keyFile, .seedAsKey, .seedsAsKeys, .ocr, .jobs]
      + Option.limits,
    examples: [
      ("atrest grep -i password container", "Search all that an app has stored"),
      (#"atrest grep -oh 'https://[^/" ]+' container | sort -u"#, "List the hosts that it has talked to"),
      ("atrest grep -lF -e ann@example.com -e 07700900461 backup", "Name the files that hold either text"),
    ],
    exitCodes: [
      (2, "An error, or something was unreadable or past a limit. Not with -q if there is a match."),
      (0, "Something matched."),
      (1, "Nothing matched."),
    ],
    parsesLikeGrep: true, refusals: GrepOption.refusals, run: runGrep)
}

private func runGrep(_ arguments: Arguments) throws -> Int32 {
  var inputs = arguments.operands
  let patterns = try patterns(in: arguments, operands: &inputs)
  if inputs.isEmpty && arguments.has(GrepOption.recursive) { inputs = ["."] }
  guard !inputs.isEmpty, !inputs.contains("-") else {
    throw AuditError("name a file or folder, since standard input is not searched; usage: \(Help.usage(of: .grep))")
  }
  var options = TextPattern.Options()
  options.ignoresCase = arguments.has(GrepOption.ignoreCase)
  options.isFixedText = arguments.has(GrepOption.fixed)
  options.matchesWholeWords = arguments.has(GrepOption.word)
  options.matchesWholeLines = arguments.has(GrepOption.line)
  let pattern = try TextPattern(patterns, options: options)
  if !options.isFixedText && !arguments.has(GrepOption.perl) { warnOfBasicSyntax(in: patterns) }

  let audit = try arguments.audit(of: inputs)
  let style = try GrepStyle(arguments, inputCount: inputs.count)
  var search = PatternSearch(audit, for: pattern)
  search.filter = arguments.pathFilter
  search.isLiveOnly = arguments.has(GrepOption.live)
  search.mostLines = min(try arguments.number(GrepOption.maxCount, in: 0...Int.max) ?? .max, style.mostLines)
  if style.listing == .lines { search.describe = style.text(of:at:) }
  return try LinePrinter.run(cancelling: audit.cancellation) { printer in
    try stopIfStuck(pattern, printer: printer)
    let outcome = GrepOutcome(style, printer: printer, cancellation: audit.cancellation)
    try search.run(outcome.receive)
    return outcome.finish()
  }
}

/// As in grep, each line of a pattern is a pattern.
private func patterns(in arguments: Arguments, operands: inout [String]) throws -> [String] {
  var given = arguments.all(GrepOption.pattern)
  if given.isEmpty && !arguments.has(GrepOption.patternFile) {
    guard !operands.isEmpty else { throw AuditError("give a pattern; usage: \(Help.usage(of: .grep))") }
    given = [operands.removeFirst()]
  }
  let listed = try arguments.all(GrepOption.patternFile).flatMap { path in
    if GrepOption.format.choices.contains(path) && !FileManager.default.fileExists(atPath: path) {
      throw AuditError("-f reads patterns from a file, as in grep; for that output use --format \(path)")
    }
    return try UserFile(path: path).text().nonBlankLines.map(\.text)
  }
  return given.flatMap { $0.isEmpty ? [$0] : $0.split(separator: "\n").map(String.init) } + listed
}

/// Plain grep reads these as operators, so a habit would find nothing and look like a clean result.
private func warnOfBasicSyntax(in patterns: [String]) {
  let meanings = [#"\|"#: "|", #"\{"#: "{", #"\<"#: #"\b"#, #"\>"#: #"\b"#]
  let text = patterns.joined(separator: " ").replacing(#"\\"#, with: "")
  guard let (basic, perl) = meanings.sorted(by: { $0.key > $1.key }).first(where: { text.contains($0.key) }) else {
    return
  }
  Console.warn("\(basic) matches the character \(basic.suffix(1)) here; grep's operator is \(perl) (-P silences this)")
}

/// Ends the run if one attempt to match goes on and on, since nothing can interrupt it.
private func stopIfStuck(_ pattern: TextPattern, printer: LinePrinter) throws {
  let mostSeconds = 20
  try SystemThread {
    var secondsByAttempt: [[Int]: Int] = [:]
    while !secondsByAttempt.values.contains(mostSeconds) {
      sleep(1)
      let attempts = pattern.attemptsUnderWay.map { ($0, secondsByAttempt[$0, default: 0] + 1) }
      secondsByAttempt = Dictionary(uniqueKeysWithValues: attempts)
    }
    printer.flush()
    Console.error("the pattern took over \(mostSeconds) seconds on one value; \(GrepOutcome.adviceOnBacktracking)")
    _exit(Verdict.failed.rawValue)
  }
}
