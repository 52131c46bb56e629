import TestSupport
import Testing

/// No usage error, start-up error or warning holds a seed, which is `$V` here.
@Suite struct MessageMaskingTests {
  private static let value = "tamarind-kestrel"
  private let folder: TemporaryFolder

  init() throws {
    folder = try TemporaryFolder([
      "app/a.txt": "nothing".bytes, "s.json": #"{"password": "\#(Self.value)"}"#.bytes,
      "\(Self.value)/broken.json": "{\n".bytes, "\(Self.value)/list": "- some-other-value\n".bytes,
      "c.json": #"{"options": {"\#(Self.value)": 1, "seeds": "s.json"}}"#.bytes,
    ])
  }

  private func scan(_ arguments: String) throws -> Run {
    try Run(shell: "cd '\(folder.path)' && V=\(Self.value) && cat s.json | $ATREST scan app \(arguments)")
  }

  @Test(arguments: [
    ("--pasword=$V", "no option --pasword"), ("-p$V", "argument 3 is no option"),
    ("--seed pw=first -$V", "in quotes"), ("--seed pw=first --$V", "in quotes"), ("--seed pw=first $V-2", "in quotes"),
    ("pw=$V", "put --seed before it"), ("--seeds pw=$V", "takes a file"),
    ("--$V --seeds s.json", "no option --‹password›"), ("--$V --seeds -", "no option --‹password›"),
    ("--key-file $V.txt --seed pw=$V", "‹pw›.txt: no such file"), ("--inputs $V.txt --seeds -", "no such file"),
    ("--evidence no/$V --seeds s.json", "no such file"), ("-o no/$V/r.json --seeds -", "cannot write"),
    ("-o $V.pdf --seeds s.json", "not a format"), ("--config $V/broken.json --seed=pw=$V", "broken.json, line"),
    ("--config c.json", "no option that a config file can set"),
    ("--baseline $V/broken.json --seeds s.json", "not a whole atrest report"),
    ("--seeds s.json --seeds $V/broken.json", "broken.json, line"),
    ("--seeds $V/broken.json --seeds s.json", "broken.json, line"), ("--seed $V --config $V.json", "NAME=VALUE"),
    ("--seed my-$V=$V --key-file $V.txt", "no such file"), ("--seed $V=$V --expect other", "not the name of a seed"),
  ])
  func anErrorNamesTheCauseAlone(arguments: String, cause: String) throws {
    let run = try scan(arguments)
    #expect(run.status == 2 && run.errors.contains(cause))
    #expect(!(run.errors + run.output).contains(Self.value))
  }

  @Test func aWarningIsMaskedInTheReportToo() throws {
    let run = try scan("--seeds s.json --seeds $V/list -f json")
    #expect(run.errors.contains("‹password›/list, line 1") && run.output.contains("‹password›/list, line 1"))
    #expect(!(run.errors + run.output).contains(Self.value))
  }

  @Test func aWarningHidesANameThatHoldsAValue() throws {
    let run = try scan("--seed $V=$V --seed other=$V-2")
    #expect(run.errors.contains("is part of seed") && !run.errors.contains(Self.value))
  }

  @Test func revealMasksNothing() throws {
    #expect(try scan("--seeds s.json --key-file $V.txt --reveal").errors.contains("\(Self.value).txt"))
  }

  @Test func aDoubtfulArgumentIsNamedByItsNumber() throws {
    let run = try scan("--seed a=some-other-value --seed b=$V,")
    #expect(run.errors.contains("--seed number 2: the value ends in a comma") && !run.errors.contains(Self.value))
  }
}
