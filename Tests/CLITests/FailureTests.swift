import Foundation
import TestSupport
import Testing

/// What goes wrong around a run gives a message and an exit code, and leaves no partial report.
@Suite struct FailureTests {
  private let scan = "$ATREST scan '\(sampleContainer)/Library/Preferences' --seeds '\(sampleSeeds)'"

  private func names(in folder: TemporaryFolder) throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: folder.path)
  }

  @Test func aReportThatDoesNotFitLeavesTheOldOne() throws {
    let folder = try TemporaryFolder(["report.html": "old".bytes])
    let run = try Run(shell: "ulimit -f 1; \(scan) -o '\(folder["report.html"])'")
    #expect(run.status == 2 && run.errors.contains("report.html: file too large"))
    #expect(try names(in: folder) == ["report.html"] && folder.read("report.html") == "old")
  }

  @Test func aClosedPipeIsAnError() throws {
    // The reader has ended before the scan starts.
    let run = try Run(shell: "exec 3> >(true); wait $!; \(scan) >&3")
    #expect(run.status == 2 && run.errors == "atrest: cannot write to standard output: broken pipe\n")
  }

  @Test func aClosedOutputIsAnError() throws {
    let run = try Run(shell: "\(scan) <&- >&-")
    #expect(run.status == 2 && run.errors.hasPrefix("atrest: cannot write to standard output"))
  }

  /// Sends a signal as soon as atrest opens a pipe for its seeds, and gives it the seeds two seconds later.
  private func signalled(_ name: String, envOption: String, writingTo folder: TemporaryFolder) throws -> Run {
    let other = try TemporaryFolder()
    defer { withExtendedLifetime(other) {} }
    return try Run(
      shell: """
        mkfifo '\(other["seeds"])'
        env \(envOption) $ATREST scan '\(sampleContainer)' --seeds '\(other["seeds"])' -o '\(folder["r.json"])' &
        scan=$!; exec 3> '\(other["seeds"])'; kill -\(name) $scan
        (sleep 2; cat '\(sampleSeeds)') >&3 2> /dev/null & exec 3>&-; wait $scan
        """)
  }

  @Test(arguments: [("INT", 130), ("TERM", 143), ("HUP", 129)])
  func anInterruptionLeavesNothing(signal: String, status: Int) throws {
    let folder = try TemporaryFolder()
    let run = try signalled(signal, envOption: "--default-signal=\(signal)", writingTo: folder)
    #expect(run.status == status && run.errors.hasPrefix("atrest: interrupted\n"))
    #expect(try names(in: folder).isEmpty)
  }

  @Test func aSignalThatTheCallerIgnoresStaysIgnored() throws {
    let folder = try TemporaryFolder()
    let run = try signalled("HUP", envOption: "--ignore-signal=HUP", writingTo: folder)
    #expect(try run.status == 1 && names(in: folder) == ["r.json"])
  }

  #if os(Linux)
    @Test func aFullDiskIsAnError() throws {
      let run = try Run(shell: "\(scan) -o /dev/full")
      #expect(run.status == 2 && run.errors == "atrest: cannot write to /dev/full: no space left on device\n")
    }

    @Test func aFolderWithoutPermissionIsAGap() throws {
      let folder = try TemporaryFolder(["Documents/a": [1], "Library/b": [1]])
      let withoutPrivilege = geteuid() == 0 ? "setpriv --bounding-set=-dac_override,-dac_read_search" : ""
      let run = try Run(
        shell: """
          chmod 0 '\(folder["Library"])'; trap "chmod 700 '\(folder["Library"])'" EXIT
          \(withoutPrivilege) $ATREST scan '\(folder.path)' --seed a=Tamarind4471
          """)
      #expect(run.status == 3 && run.output.contains("Library") && run.output.contains("permission denied"))
    }
  #endif
}
