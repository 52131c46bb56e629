import AtRestKit
import Foundation
import TestSupport
import Testing

@Suite struct HandingOverTests {
  private static let value = "Tamarind4471kestrel"
  private let folder: TemporaryFolder

  init() throws {
    folder = try TemporaryFolder([
      "Client X/one/app/Documents/a": Self.value.bytes, "Client X/two/app/tmp/b": Self.value.bytes,
      "Client X/seeds.csv": "name,value\ntoken,\(Self.value)\nshort,\" 12\"\n".bytes,
    ])
  }

  private func run(_ command: String) throws -> Run { try Run(shell: "cd '\(folder.path)' && \(command)") }

  private func hashed(_ arguments: String) throws -> Report {
    _ = try run("$ATREST scan \(arguments) --hash -o r.json")
    return try Report(contentsOfFile: folder["r.json"])
  }

  @Test func aClientCanReproduceTheHashes() throws {
    // The order of whole paths differs from that of each folder's names, and sha256sum escapes some.
    for name in ["a/b", "a.b", "a-b/c", "B", "é", "back\\slash", "new\nline", ".hidden"] {
      try folder.write("in/\(name)", name.bytes)
    }
    #expect(try run("mkfifo in/pipe && ln -s a.b in/link && ln -s a in/folder && mkdir in/empty").status == 0)
    let page = try run("$ATREST scan in in/a.b -f markdown").output
    let command = try #require(page.firstMatch(of: /run inside it: `(.*)`/)).1
    let sums = try run("shasum -a 256 in/a.b").output.prefix(64)
    #expect(sums.count == 64 && page.contains("| a.b | `\(sums)` |"))
    let portable = command.replacing("sha256sum", with: "shasum -a 256")
    let expected = try run("cd in && \(portable)").output.prefix(64)
    #expect(expected.count == 64 && page.contains("| in | `\(expected)` |"))
    #expect(try String(contentsOfFile: "\(repositoryPath)/docs/handing-over.md", encoding: .utf8).contains(command))
  }

  @Test func hashesAreMadeOnlyWhenWanted() throws {
    _ = try run("$ATREST scan 'Client X/one/app' -o r.json")
    #expect(try Report(contentsOfFile: folder["r.json"]).inputs == [])
    let report = try hashed("'\(sampleContainer)' --evidence '\(samplesPath)/backup'")
    #expect(report.inputs.map(\.path) == [sampleContainer, "\(samplesPath)/backup"])
  }

  @Test func whatCannotBeReadWholeHasNoHash() throws {
    // A path that is too long to open is unreadable for root too.
    let name = String(repeating: "n", count: 200)
    #expect(
      try run("mkdir in && cd in && for n in $(seq 25); do mkdir \(name); cd \(name); done; echo 1 >f").status == 0)
    defer { _ = try? run("rm -r in") }
    let report = try hashed("in")
    #expect(report.inputs == [] && report.warnings.contains { $0.hasPrefix("in: it has no hash") })
  }

  @Test func aHashDoesNotGiveASeedAway() throws {
    #expect(try hashed("'Client X/one/app/Documents/a' --seed token=\(Self.value)").inputs == [])
  }

  @Test(arguments: ["html", "markdown"], ["\"$PWD/Client X\"", "'Client X'", "./'Client X'/one/.."])
  func noLocalPathOrOptionAppears(format: String, base: String) throws {
    let scan = "$ATREST scan \(base)/one/app \(base)/two/app/ \(base)/gone/app --seeds \(base)/seeds.csv"
    for command in ["\(scan) -f \(format)", "\(scan) -o r.json; $ATREST report r.json -f \(format)"] {
      let page = try run(command).output
      #expect(["app (1)", "app (2)", "app (3): no such file", "is incomplete"].allSatisfy(page.contains))
      #expect(![folder.path, "Client X", "/one", "/two", "gone"].contains(where: page.contains))
      #expect(!page.contains(/--[a-z]/))
    }
  }

  @Test(arguments: [("app", "."), ("app/Documents", "..")]) func aFolderGivenByDotsHasItsName(
    from: String, path: String
  )
    throws
  {
    let page = try run("cd 'Client X/one/\(from)' && $ATREST scan \(path) -f markdown").output
    #expect(page.contains("| app | `") && !page.contains("Client X"))
  }
}
