import Testing

#if os(Linux)
  /// Each thread takes 64 MiB of address space. `timeout` only turns a hang into a failure.
  @Suite struct ThreadLimitTests {
    private func run(_ arguments: String, inMiB size: Int) throws -> Run {
      try Run(shell: "ulimit -v \(size << 10); timeout 300 $ATREST \(arguments)")
    }

    private let scan = "scan '\(sampleContainer)/Library/Preferences' --seed password=\(samplePassword) --no-detect"

    @Test func goesOnWithTheThreadsThatStart() throws {
      let run = try run("\(scan) --jobs 256", inMiB: 2048)
      #expect(run.status == 1 && run.output.contains("com.example.pocketledger.plist"))
    }

    @Test func stopsWithTheCauseIfNoneStarts() throws {
      // What the program needs to load depends on the build. A little more than that holds no thread.
      let least = try #require(try stride(from: 32, to: 1024, by: 16).first { try run("rules", inMiB: $0).status == 0 })
      for arguments in [scan, "show '\(sampleSeeds)'"] {
        let run = try run(arguments, inMiB: least + 16)
        #expect(run.status == 2 && run.errors.contains("cannot start a thread") && run.errors.contains("ulimit -v"))
      }
    }
  }
#endif
