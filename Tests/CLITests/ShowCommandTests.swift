import AtRestKit
import Foundation
import TestSupport
import Testing

/// Every finding's command shows that finding, marked, in a screenful.
@Suite struct ShowCommandTests {
  private static let secret = "Tamarind4471kestrel"

  private static func files() throws -> [String: [UInt8]] {
    let filler = String(repeating: "lorem ipsum, ", count: 3000)
    let noise = [UInt8](repeating: 1, count: 5000)
    let wide: [UInt8] = secret.bytes.flatMap { [$0, 0] }
    let rows = SQLiteBuilder.insert(600, into: "notes", "iif(n = 300, '\(secret)', 'note ' || n)")
    let gone = "PRAGMA journal_mode = WAL; CREATE TABLE t(a); INSERT INTO t VALUES ('\(secret)'); DELETE FROM t;"
    let letters = "abcdefghijkl"
    let many: [String] = letters.flatMap { first in letters.map { #""the \#(first)\#($0)": "\#(secret)""# } }
    let keyed = PlistValue.dictionary((0..<300).map { ($0 == 150 ? secret : "key\($0)", .integer($0)) })
    let exchange = ExchangeFixture(
      "https://me:pw@a.example/in?user=wren&a[0]=1", sent: #"{"pw": "\#(secret)"}"#, received: filler)
    var files: [String: [UInt8]] = [:]
    files["Documents/notes.db"] = try SQLiteBuilder("CREATE TABLE notes(body);" + rows).database
    files["Documents/nested"] = #"{"a > b": "\#(#"{"it's\n": "\#(secret)"}"#.bytes.gzipped.base64)"}"#.bytes
    files["Documents/long.txt"] = "\(filler)\(secret) \(filler)".bytes
    files["Documents/named.gz"] = "\(filler)pw=\(secret) \(filler)".bytes.gzipped
    files["Documents/unnamed.gz"] = "\(filler)\(secret) \(filler)".bytes.gzipped
    let long = "CREATE TABLE t(a); INSERT INTO t VALUES ('\(filler)\(secret) \(filler)\(secret)');"
    files["Documents/overflow.db"] = try SQLiteBuilder(long).database
    files["Documents/unknown.bin"] = noise + wide + noise
    files["Documents/many.json"] = "{\(many.joined(separator: ","))}".bytes
    files["Documents/keyed.plist"] = keyed.binary
    files["Documents/\(secret)/\(secret).txt"] = "nothing".bytes
    files["Library/Caches/app/Cache.db"] = try ExchangeFixture.database([exchange])
    for (path, bytes) in try SQLiteBuilder(gone).files(at: "Documents/gone.db") { files[path] = bytes }
    return files
  }

  private func expectCommandsShowTheSecret(in input: String, paths: Int) throws {
    for reveals in [false, true] {
      var audit = Audit(inputs: [input])
      audit.seeds = [Seed(name: "password", value: Self.secret)]
      audit.detects = false
      audit.reveals = reveals
      let findings = try audit.run().findings
      #expect(Set(findings.map(\.path)).count == paths)
      let some = Dictionary(grouping: findings, by: \.path).values.flatMap { all in
        all.prefix(3) + all.filter { $0.location.hasPrefix("further") }
      }
      for command in some.map(\.showCommand) {
        #expect(reveals || !command.contains(Self.secret))
        let output = try Run(shell: "$ATREST" + command.dropFirst("atrest".count)).output
        let lines = output.split(separator: "\n")
        #expect(lines.contains { $0.hasPrefix("> ") && $0.contains(Self.secret) }, "\(command)")
        #expect(lines.count <= 30 && output.count < 8000, "\(command)")
      }
    }
  }

  @Test func inAFolder() throws {
    let folder = try TemporaryFolder(Self.files())
    try FileManager.default.createSymbolicLink(
      atPath: folder["Documents/link"], withDestinationPath: "/x/\(Self.secret)")
    try withExtendedLifetime(folder) { try expectCommandsShowTheSecret(in: folder.path, paths: 14) }
  }

  @Test func inAnArchivesAttributesAndRemainder() throws {
    var tar = TarBuilder()
    tar.add("app/Documents/a", "nothing".bytes, xattrs: ["user.note": Self.secret])
    let folder = try TemporaryFolder(["a.tar": tar.bytes + Self.secret.bytes])
    try withExtendedLifetime(folder) { try expectCommandsShowTheSecret(in: folder["a.tar"], paths: 2) }
  }

  @Test func inASingleFileWhoseNameIsMasked() throws {
    let folder = try TemporaryFolder(["\(Self.secret).log": "one\ntwo \(Self.secret)\n".bytes])
    try withExtendedLifetime(folder) { try expectCommandsShowTheSecret(in: folder["\(Self.secret).log"], paths: 1) }
  }
}
