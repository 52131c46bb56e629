import AtRestKit
import Foundation
import TestSupport
import Testing

@Suite struct AnnotationTests {
  private func places(inInput bytes: [UInt8]) throws -> [String] {
    let folder = try TemporaryFolder(["input": bytes])
    return try audit(path: folder["input"]).findings.map { "\($0.path): \($0.location)" }.sorted()
  }

  @Test func searchesATarsAttributesAndLinkTargets() throws {
    var tar = TarBuilder()
    tar.add("Documents/a", [1], xattrs: ["user.note": secret])
    tar.addSymlink("Documents/b", to: secret)
    #expect(
      try places(inInput: tar.bytes) == ["Documents/a: extended attribute user.note", "Documents/b: link target"])
  }

  @Test func searchesAZipsCommentsAndLinkTargets() throws {
    var zip = ZipBuilder()
    zip.add("App/Documents/a", [1])
    zip.addSymlink("App/Documents/b", to: secret)
    (zip.comment, zip.members[0].comment) = (secret, secret)
    #expect(
      try places(inInput: zip.bytes) == [".: zip comment", "Documents/a: zip comment", "Documents/b: link target"])
  }

  @Test func searchesTheTargetOfALinkInAFolder() throws {
    let folder = try TemporaryFolder(["Documents/a": [1]])
    try FileManager.default.createSymbolicLink(atPath: folder["Documents/b"], withDestinationPath: secret)
    #expect(try audit(path: folder.path).findings.map(\.location) == ["link target"])
  }
}
