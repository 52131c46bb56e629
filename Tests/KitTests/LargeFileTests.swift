import AtRestKit
import AtRestReading
import TestSupport
import Testing

@Suite struct LargeFileTests {
  @Test(arguments: [-7, 1]) func findsAValueAtTheEdgeOfAWindow(distance: Int) throws {
    let offset = ScratchMemory.windowSize + distance
    let value = "two words & more"
    let bytes = [UInt8](repeating: 1, count: offset) + value.bytes + [UInt8](repeating: 1, count: 999)
    let findings = try audit(["large": bytes], seeds: [Seed(name: "it", value: value)]).findings
    #expect(findings.map(\.copies) == [1])
    #expect(findings.first?.storedIn?.offset == offset)
  }

  @Test func countsLinesThroughALargeCompressedLog() throws {
    let line = (String(repeating: "~", count: 4095) + "\n").bytes
    let log = Array(repeatElement(line, count: 2100).joined()) + "sent \(secret.bytes.hex.bytes.base64)\n".bytes
    let report = try audit(["log.gz": log.gzipped])
    #expect(report.findings.map(\.location) == ["gzip › line 2101 › base64 › hex"])
    #expect(report.gaps == [])
  }
}
