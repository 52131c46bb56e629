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

  @Test func anInterruptionLeavesNothing() throws {
    let (folder, other) = (try TemporaryFolder(), try TemporaryFolder())
    // Opening the pipe returns once atrest reads it for seeds, which never come. `set -m` lets a job take SIGINT.
    let run = try Run(
      shell: """
        set -m; mkfifo '\(other["seeds"])'
        env --default-signal=INT $ATREST scan '\(sampleContainer)' --seeds '\(other["seeds"])' -o '\(folder["r.json"])' &
        exec 3> '\(other["seeds"])'; kill -INT $!; wait $!
        """)
    #expect(run.status == 130 && run.errors.hasPrefix("atrest: interrupted\n"))
    #expect(try names(in: folder).isEmpty)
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
