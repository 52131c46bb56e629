import Foundation
import TestSupport
import Testing

@Suite struct ConfigInAnInputTests {
  private let folder: TemporaryFolder

  init() throws {
    let config = #"{"exclude": ["*a.txt"], "options": {"output": "../notes.txt"}}"#.bytes
    folder = try TemporaryFolder([
      "app/Documents/a.txt": samplePassword.bytes, "app/Documents/b.txt": "nothing".bytes, "app/.atrest.json": config,
      "app/Documents/.atrest.json": config, "other/a.txt": samplePassword.bytes, "other/b.txt": "nothing".bytes,
      "notes.txt": "mine".bytes, "inputs": ".\n".bytes,
    ])
  }

  private func scan(_ arguments: String, after setUp: String) throws -> Run {
    try Run(shell: "cd '\(folder.path)' && \(setUp) && $ATREST scan \(arguments) --seed pw=\(samplePassword)")
  }

  @Test(arguments: [
    ("cd app", "."), ("cd app/Documents", ".."), ("cd app", "../app/"), ("ln -s app link; cd app", "../link"),
    ("cd app", "--inputs ../inputs"), ("cd app", "../other --before ."), ("cd app", "../other --evidence ."),
    ("cd app; mv .atrest.json ../c.json; ln -s ../c.json .atrest.json", "."),
    ("cd other; ln -s ../app/.atrest.json .atrest.json", "../app"),
    ("cd app; echo broken > .atrest.json", "."), ("cd app", "*"),
    (#"cd app; echo '{"exclude": "*a.txt", "options": {"before": "."}}' > .atrest.json"#, "../other"),
  ])
  func isNotObeyed(setUp: String, arguments: String) throws {
    let run = try scan(arguments, after: setUp)
    #expect(run.errors.contains("warning: .atrest.json lies in an input"))
    #expect(try run.status != 0 && folder.read("notes.txt") == "mine")
  }

  @Test(arguments: [". --config .atrest.json", "../other"]) func isObeyedIfNamedOrOutside(arguments: String) throws {
    let run = try scan(arguments, after: "cd app")
    #expect(run.status == 0 && !run.errors.contains("lies in an input"))
    #expect(try folder.read("notes.txt").contains("Not found"))
  }
}

@Suite struct OutputReplacesNothingTests {
  private let folder: TemporaryFolder

  init() throws {
    folder = try TemporaryFolder([
      "app/a.txt": samplePassword.bytes, "app/inner/b.txt": [1], "one.db": samplePassword.bytes, "one.db-wal": [1],
      "f": "password=\(samplePassword)\n".bytes, "list": "app\n".bytes, "c.json": "{}".bytes,
      "loop.json": #"{"options": {"seeds": "f", "output": "./f"}}"#.bytes,
      "r.json": Array(
        Data(contentsOf: URL(fileURLWithPath: "\(repositoryPath)/Tests/ReleasedTests/0.1.0/report.json"))),
    ])
  }

  /// The run, and whether it left every file as it was.
  private func run(_ arguments: String, after setUp: String = "true") throws -> (run: Run, isUnchanged: Bool) {
    let state = "cd '\(folder.path)' && find . | sort && find . -type f -exec cksum {} + | sort"
    let before = try Run(shell: "cd '\(folder.path)' && \(setUp) && \(state)")
    let run = try Run(shell: "cd '\(folder.path)' && $ATREST \(arguments)")
    return (run, try before.status == 0 && Run(shell: state).output == before.output)
  }

  @Test(arguments: [
    "scan app --seeds f -o f", "scan app --seeds - -o f < f", "scan app --key-file f -o f",
    "scan app --password-file f -o f", "scan app --detectors f -o f", "scan --inputs list -o list",
    "scan app --config c.json -o c.json", "scan app -o .atrest.json", "scan app --config loop.json",
    "scan app --baseline r.json -o r.json", "report r.json -o r.json", "diff r.json f -o r.json",
    "diff f r.json -o r.json", "show app a.txt --key-file f --png f",
  ])
  func sparesAFileThatIsRead(arguments: String) throws {
    let (run, isUnchanged) = try run(arguments)
    #expect(run.status == 2 && isUnchanged)
    #expect(run.errors.contains("this run reads that file") && run.errors.contains("rename the new one"))
  }

  @Test(arguments: [
    "scan --inputs list -o app/r", "scan one.db --evidence f -o f", "scan one.db --before app -o app/inner/r",
    "scan one.db -o one.db", "scan one.db -o one.db-wal", "scan one.db -o one.db-journal",
    "scan app --before one.db -o one.db.crc", "show one.db --png one.db-shm", "show app a.txt --png app/a.png",
  ])
  func sparesAnInputAndItsSidecars(arguments: String) throws {
    let (run, isUnchanged) = try run(arguments)
    #expect(run.status == 2 && run.errors.contains("never changed") && isUnchanged)
  }

  @Test(arguments: [
    ("true", "app --seeds f -o app/../f"), ("true", #"app --seeds ./f -o "$PWD"//f"#),
    ("ln -s f link", "app --seeds f -o link"), ("ln -s f link", "app --seeds link -o f"),
    ("ln f link", "app --seeds f -o link"), ("ln -s . link", "app --seeds f -o link/f"),
    ("ln -s app/inner link", "app -o link/../r"), ("ln -s app/new link", "app -o link"),
    ("ln -s .. app/out", "app -o app/out/r"),
    ("ln -s one.db link", "link -o one.db-shm"), ("ln -s one.db-shm link", "one.db -o link"),
  ])
  func seesThroughOtherSpellings(setUp: String, arguments: String) throws {
    let (run, isUnchanged) = try run("scan \(arguments)", after: setUp)
    #expect(run.status == 2 && run.errors.contains("cannot write") && isUnchanged)
  }

  @Test(arguments: [
    ("true", "-o x -o ./x"), ("true", "-o - -o -"), ("ln -s x link", "-o link -o x"), ("ln f link", "-o link -o f"),
    ("true", "-o - -o f >> f"),
  ])
  func twoOutputsAreNotOneFile(setUp: String, arguments: String) throws {
    let (run, isUnchanged) = try run("scan app \(arguments)", after: setUp)
    #expect(run.status == 2 && run.errors.contains("two outputs are one file") && isUnchanged)
  }

  @Test(arguments: [
    "one.db -o r.json", "one.db -o one.db.json", "app -o app2", "app -o app-wal", "app -o /dev/null -o - > /dev/null",
    "app -o /dev/stdout", "app -o /dev/stdout | cat; (exit ${PIPESTATUS[0]})", "app -o inner/../new", "app -o x",
    "app --config c",
  ])
  func writesAnyOtherFile(arguments: String) throws {
    #expect(try run("scan --seeds f \(arguments)", after: "mkdir inner; cp c.json c").run.status == 1)
  }
}
