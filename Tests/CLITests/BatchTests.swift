import AtRestKit
import TestSupport
import Testing

@Suite struct BatchTests {
  private let fleet: TemporaryFolder
  private let scratch: TemporaryFolder
  private let seed = "token=Tamarind4471kestrel"

  /// Twelve apps, of which every other leaks and every third is in a zip.
  init() throws {
    (fleet, scratch) = (try TemporaryFolder(), try TemporaryFolder())
    for number in 0..<12 {
      let preferences: PlistValue = ["v": .string(number % 2 == 0 ? "Tamarind4471kestrel" : "nothing")]
      let files = ["Library/Preferences/com.example.app\(number).plist": preferences.binary]
      let stored =
        number % 3 == 0
        ? ["\(number).zip": ZipBuilder(files).bytes]
        : Dictionary(uniqueKeysWithValues: files.map { ("\(number)/\($0)", $1) })
      for (path, bytes) in stored { try fleet.write(path, bytes) }
    }
  }

  @Test func aFolderOfInputsGivesATableByApp() throws {
    let lines = try Run("scan", fleet.path, "--seed", seed).output.split(separator: "\n")
    let rows = lines.drop { !$0.hasPrefix("App ") }.dropFirst().prefix { $0.hasPrefix("com.example.app") }.map {
      $0.split(separator: " ").prefix(4).joined(separator: " ")
    }
    #expect(rows.first == "com.example.app0 - 1 -")
    #expect(lines.contains("and \(12 - rows.count) more without issues or gaps"))
  }

  @Test func oneBadInputInAListDoesNotStopTheRest() throws {
    let list = try scratch.write(
      "list", "# inputs\r\n\(fleet["2"])\r\n\(fleet["typo"])\r\n\r\n\"\(fleet["0.zip"])\"\r\n".bytes)
    let run = try Run("scan", "--inputs", list, "--seed", seed)
    #expect(run.status == 2 && run.errors.contains("typo") && run.output.contains("2 issues"))
  }

  @Test func shardsUnderGNUParallelMergeIntoTheWholeRun() throws {
    let scan = "$ATREST scan '\(fleet.path)' --seed \(seed) --expect token"
    _ = try Run(
      shell:
        "cd '\(scratch.path)'; \(scan) -o whole.json; HOME=. parallel --will-cite \"\(scan) --shard {}/3 -o {}.json\" ::: 1 2 3"
    )
    let shards = ["1.json", "2.json", "3.json"].map { scratch[$0] }
    #expect(try shards.allSatisfy { try Report(contentsOfFile: $0).errors.isEmpty })
    #expect(try Run(program: Run.executable, ["report", "-f", "json"] + shards).output == scratch.read("whole.json"))

    let short = try Run("report", shards[0], shards[2])
    #expect(short.status == 2 && short.errors.contains("missing shard 2/3"))
    #expect(try Run("report", shards[0], shards[1], shards[1], shards[2]).errors.contains("twice"))
    #expect(try Run("report", shards[0], scratch["whole.json"]).status == 2)
  }
}
