import AtRestKit
import AtRestReading
import AtRestSources
import Foundation
import TestSupport
import Testing

@Suite struct ChangingInputTests {
  @Test func aFileThatVanishesAfterItIsListedIsAGap() throws {
    let folder = try TemporaryFolder(["Documents/a": secret.bytes, "Documents/b": [1]])
    let report = try audit(path: folder.path) { audit in
      audit.onProgress = { if $0.bytesListed > 0 { unlink(folder["Documents/a"]) } }
    }
    #expect(report.gaps.map { "\($0.path): \($0.detail)" } == ["Documents/a: no such file or directory"])
    #expect(report.verdict().rawValue == 3)
  }

  @Test func aFileThatShrinksWhileItIsOpenIsUnreadable() throws {
    let folder = try TemporaryFolder(["Documents/a": secret.bytes])
    let entry = try #require(try Input(path: folder.path).containers.first?.list().files["Documents/a"])
    let content = try entry.open()
    truncate(folder["Documents/a"], 3)
    #expect(throws: ReadError(.unreadable, "it shrank while it was being read")) {
      try content.stream.fill(.init(), to: 100)
    }
  }

  @Test func aFileThatShrinksAfterItIsListedIsAGap() throws {
    let folder = try TemporaryFolder(["Documents/a": secret.bytes])
    let report = try audit(path: folder.path) { audit in
      audit.onProgress = { if $0.bytesListed > 0 { truncate(folder["Documents/a"], 3) } }
    }
    #expect(report.gaps.map(\.detail) == ["it shrank after its folder was listed"])
  }
}
