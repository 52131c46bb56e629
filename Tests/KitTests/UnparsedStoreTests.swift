import AtRestReading
import TestSupport
import Testing

@testable import AtRestKit

@Suite struct UnparsedStoreTests {
  private let lmdb = [UInt8](hexDigits: "00000000000000000000080000000000dec0efbe01000000") + inNoise(secret.bytes)

  @Test func lmdbIsNamedAndIsNoGap() throws {
    let report = try audit(["Documents/data.mdb": lmdb])
    #expect(report.containers.map(\.formats) == [["LMDB": 1]] && report.gaps.isEmpty && report.findings.count == 1)
  }

  @Test func onlyAFindingInItCallsForANote() {
    var result = StoreResult(path: "data.mdb", hits: .init(), summary: Recording(lmdb).summary)
    #expect([result].notesOnFormats.isEmpty)
    result.hits.sightings = [Sighting(subject: .seed(0), trail: [])]
    #expect([result, result].notesOnFormats.map { $0.hasPrefix("LMDB files") } == [true])
  }
}
