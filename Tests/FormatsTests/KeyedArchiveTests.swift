import AtRestDocuments
import AtRestSupport
import TestSupport
import Testing

@Suite struct KeyedArchiveTests {
  /// Checks that both forms give a value this location and no gap.
  private func expect(_ text: String, at locations: [String], in archive: PlistValue) {
    for form in [archive.binary, archive.xml] {
      let recording = Recording(form)
      #expect(recording.locations(of: text) == locations)
      #expect(recording.problems.isEmpty)
      #expect(!recording.leaves.contains { $0.location.contains("$") })
    }
  }

  @Test func namesAPropertyByItsClass() {
    let archive = PlistValue.keyedArchive(className: "HBSession", ["secret": "hunter", "pin": 4711, "none": .uid(0)])
    expect("hunter", at: ["HBSession.secret"], in: archive)
    expect("4711", at: ["HBSession.pin"], in: archive)
    expect("$null", at: [], in: archive)
    expect("hunter", at: ["current › HBSession.secret"], in: ["current": .data(archive.binary)])
    expect("hunter", at: ["inline › HBSession.secret"], in: ["inline": archive])
  }

  @Test func resolvesCollectionsAndWrappers() {
    let archive = PlistValue.keyedArchive(
      objects: [
        ["NS.keys": [.uid(2), .uid(3), .uid(12)], "NS.objects": [.uid(4), .uid(9), .uid(13)]],
        "list", ["NS.string": "ordered"], ["NS.objects": [.uid(5), .uid(6), .uid(7)]],
        ["NS.string": "mutable"], ["NS.data": .data("bytes".bytes)], ["NS.base": .uid(0), "NS.relative": .uid(8)],
        "a://b", ["NS.object.1": .uid(10), "NS.object.0": .uid(14)], ["NSString": .uid(11)], "styled", 77, "by number",
        ["NS.uuidbytes": .data(Array(0..<16))],
      ], top: ["saved": .uid(1)])
    expect("mutable", at: ["saved › list[0]"], in: archive)
    expect("bytes", at: ["saved › list[1]"], in: archive)
    expect("a://b", at: ["saved › list[2]"], in: archive)
    expect("styled", at: ["saved › ordered[1]"], in: archive)
    expect("00010203-0405-0607-0809-0A0B0C0D0E0F", at: ["saved › ordered[0]"], in: archive)
    expect("77", at: ["saved[2] › key"], in: archive)
    expect("by number", at: ["saved[2]"], in: archive)
  }

  @Test func followsALongChainThatEndsInACycle() {
    let links: [PlistValue] = (2...3000).map { ["next": .uid($0 + 1), "$class": .uid(1)] }
    let last: PlistValue = ["next": .uid(2), "secret": "the end", "$class": .uid(1)]
    let archive = PlistValue.keyedArchive(objects: [.classDescription("Link")] + links + [last], top: ["root": .uid(2)])
    let recording = Recording(archive.binary)
    let location = recording.locations(of: "the end").joined()
    #expect(location.hasPrefix("deeply nested object › Link.next") && location.hasSuffix("Link.secret"))
    #expect(recording.problems.isEmpty)
  }

  @Test func handsOverWhatNothingReaches() {
    let archive = PlistValue.keyedArchive(objects: [
      "root value", "owned", ["pw": .uid(2), "$class": .uid(4)], .classDescription("Old"), "alone",
    ])
    expect("owned", at: ["unreferenced object › Old.pw"], in: archive)
    expect("alone", at: ["unreferenced object"], in: archive)
  }

  @Test func aDanglingReferenceIsAGap() {
    let recording = Recording(PlistValue.keyedArchive(className: "A", ["bad": .uid(99), "good": "kept"]).binary)
    #expect(recording.locations(of: "kept") == ["A.good"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func followsReferencesByKey() throws {
    let record = PlistValue.keyedArchive(
      className: "MBFile", ["Size": 12, "Path": "a/b", "Key": ["NS.data": .data([9])], "Target": .uid(0)])
    try record.binary.withBytes { bytes in
      let archive = try #require(KeyedArchive(BinaryPlist(bytes).root))
      let file = try #require(archive.root)
      #expect(archive.className(of: file) == "MBFile")
      #expect(archive.value("Size", of: file)?.integer == 12)
      #expect(archive.value("Path", of: file)?.string == "a/b")
      #expect(archive.value("Key", of: file)?.data?.array == [9])
      #expect(archive.value("Target", of: file) == nil)
    }
  }
}
