import AtRestModel
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestArchives
@testable import AtRestReading

@Suite struct TarTests {
  private let json = #"{"pw":"hunter2-secret"}"#.bytes

  @Test func handsOverMembersNamesLinksAndAttributes() {
    var tar = TarBuilder()
    tar.addFolder("./d", xattrs: ["user.note": "in an attribute"])
    tar.add("./d/é.json", json)
    tar.addSymlink("d/link", to: "the target")
    let recording = Recording(tar.bytes)
    #expect(recording.locations(of: "hunter2-secret") == ["d/é.json › pw"])
    #expect(recording.locations(of: "d/é.json") == ["d/é.json"])
    #expect(recording.locations(of: "in an attribute") == ["d › user.note (xattr)"])
    #expect(recording.locations(of: "the target") == ["d/link › link target"])
    #expect(recording.problems.isEmpty)
  }

  @Test func pairsADatabaseWithItsLog() throws {
    let database = try SQLiteBuilder("PRAGMA journal_mode=WAL; CREATE TABLE t(c); INSERT INTO t VALUES('in the log')")
    var tar = TarBuilder()
    for file in database.files().reversed() { tar.add(file.path, file.bytes) }
    #expect(Recording(tar.bytes.gzipped).locations(of: "in the log") == ["gzip › app.db › t.c (row 1)"])
  }

  @Test func streamsALargeArchive() {
    var tar = TarBuilder()
    tar.add("a.json", json)
    tar.add("zeros", [UInt8](repeating: 0, count: ScratchMemory.windowSize))
    tar.addSparse("b.json", size: json.count, extents: [(0, json)])
    let recording = Recording(tar.bytes.compressed(.zstd))
    #expect(recording.locations(of: "hunter2-secret") == ["zstd › a.json › pw", "zstd › b.json › pw"])
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: [1024, 1100, 1600]) func aCutArchiveIsAGap(length: Int) {
    var tar = TarBuilder()
    tar.add("a.json", json)
    tar.add("b", [UInt8](repeating: 0x20, count: 900))
    let recording = Recording(Array(tar.bytes.prefix(length)))
    #expect(recording.locations(of: "hunter2-secret") == ["a.json › pw"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func vastHolesAreLeftOut() {
    var tar = TarBuilder()
    tar.addSparse("a.json", size: 1 << 50, extents: [(1 << 40, json)])
    let recording = Recording(tar.bytes)
    #expect(recording.locations(of: "hunter2-secret") == ["a.json › pw"])
    #expect(recording.gapReasons == [.limit])
  }

  @Test(arguments: [Compression.xz, .bzip2, .zstd]) func joinsStreamsAndNamesEveryLayer(compression: Compression) {
    let joined = Array(json[..<9]).compressed(compression) + Array(json[9...]).compressed(compression)
    let recording = Recording(joined.compressed(compression))
    #expect(recording.locations(of: "hunter2-secret") == ["\(compression) › \(compression) › pw"])
    #expect(recording.problems.isEmpty)
  }

  @Test(arguments: Compression.allCases) func aCutStreamIsAGap(compression: Compression) {
    #expect(Recording(json.compressed(compression).dropLast(6)).gapReasons == [.damaged])
  }

  @Test(arguments: Compression.allCases) func errorsOfTheInputPassThrough(compression: Compression) {
    let input = ClosureStream { _ in throw BudgetExceeded(cause: ReadError(.limit, "spent")) }
    #expect(throws: BudgetExceeded.self) { try DecompressingStream(compression, from: input).fill(ByteBuffer(), to: 1) }
  }
}
