import Foundation
import TestSupport
import Testing

@Suite struct OutputNameTests {
  private static let saved = "'\(repositoryPath)/Tests/ReleasedTests/0.1.0/report.json'"
  private let folder: TemporaryFolder

  init() throws {
    folder = try TemporaryFolder()
  }

  private func run(_ command: String, writing name: String) throws -> Run {
    try Run(shell: "cd '\(folder.path)' && R=\(Self.saved) && $ATREST \(command) -o \(name)")
  }

  @Test(arguments: [
    ("report $R", "r.pdf", "text, json, sarif, junit, html, markdown, csv"), ("report $R", "r.DOCX", "html"),
    ("report $R", "r.json.gz", "html"), ("scan $R", "r.xlsx", "html"), ("scan $R", "r.yaml", "html"),
    ("diff $R $R", "d.html", "text, json"), ("diff $R $R", "d.pdf", "text, json"), ("seeds", "s.xml", "json, csv, env"),
  ])
  func aFormatThatIsNotWrittenIsRefused(command: String, name: String, formats: String) throws {
    let run = try run(command, writing: name)
    #expect(run.status == 2 && run.errors.contains("cannot write \(name)") && run.errors.contains(formats))
    #expect(!FileManager.default.fileExists(atPath: folder[name]))
  }

  @Test(arguments: [
    ("report $R", "r.htm", "html"), ("report $R", "r.Markdown", "markdown"), ("report $R", "r.xml", "junit"),
    ("report $R", "out", "text"), ("report $R", "report.txt", "text"), ("report $R", "scan.log", "text"),
    ("report $R", "com.example.bank", "text"), ("report $R -f json", "r.pdf", "json"),
    ("diff $R $R", "d.JSON", "json"), ("diff $R $R", "d.log", "text"), ("diff $R $R -f json", "d.html", "json"),
  ])
  func anyOtherNameGivesItsFormat(command: String, name: String, format: String) throws {
    #expect(try run(command, writing: name).errors == "")
    #expect(
      try folder.read(name) == run("\(command.replacing(" -f json", with: "")) -f \(format)", writing: "-").output)
  }

  @Test(arguments: [("s.CSV", "name,"), (".env", "password="), ("seeds.txt", "["), ("s.yaml -f env", "password=")])
  func seedsFollowTheirName(output: String, start: String) throws {
    #expect(try run("seeds", writing: output).status == 0)
    #expect(try folder.read(String(output.prefix { $0 != " " })).hasPrefix(start))
  }
}
