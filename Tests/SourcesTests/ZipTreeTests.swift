import AtRestReading
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestSources

@Suite struct ZipTreeTests {
  private let excluded = FileFacts.BackupFlag.excluded.rawValue

  private func read(_ bytes: [UInt8]) throws -> (root: Node, problems: [String]) {
    let tree = try ZipTree.read(MemorySource(FuzzCorpus.add(bytes, as: "archive-input")), name: "dump.zip")
    return (tree.root, tree.problems.map { "\($0.path): \($0.error.reason)" })
  }

  private func text(_ text: String) -> [UInt8] { [0xD9, UInt8(text.utf8.count)] + text.bytes }

  private func map(_ pairs: [(String, [UInt8])]) -> [UInt8] {
    [0xDF] + UInt32(pairs.count).bigEndianBytes + pairs.flatMap { text($0) + $1 }
  }

  private func record(mode: UInt16 = 0o100644, prot: UInt8, xattr: [UInt8] = [0xC0]) -> [UInt8] {
    map([("new", [0x92, 0x81, 1, 2, 3]), ("xattr", xattr), ("mode", [0xCD] + mode.bigEndianBytes), ("prot", [prot])])
  }

  private func clbx(_ metadata: [UInt8], version: String = "CLBX-0.3.0") -> [UInt8] {
    var zip = ZipBuilder(zip64: true)
    for path in ["filesystem1/d/a", "filesystem2/d/a"] { zip.add(path, [1], deflated: false) }
    zip.add("metadata1/metadata.msgpack", metadata)
    zip.add("version", version.bytes)
    return zip.bytes
  }

  @Test func listsFilesFoldersAndLinks() throws {
    var zip = ZipBuilder()
    zip.add("/d/file", "content".bytes)
    zip.addFolder("empty")
    zip.addSymlink("link", to: "d")
    let (root, problems) = try read(zip.bytes)
    let children = try root.children()
    #expect(root.name == "dump.zip" && problems.isEmpty)
    #expect(children.map(\.name) == ["d", "empty", "link"])
    #expect(children.map(\.isFolder) == [true, true, false] && children[2].entry == nil)
    let content = try #require(root.descendant("d/file")?.entry).load()
    #expect(withExtendedLifetime(content) { content.bytes.string } == "content")
    #expect(root.descendant("d/file")?.facts() == FileFacts())
  }

  @Test func reportsAMissingDirectoryAndRefusesOtherFiles() throws {
    var zip = ZipBuilder()
    zip.add("file", [1])
    let (root, problems) = try read(zip.bytesWithoutDirectory)
    #expect(root.descendant("file")?.entry?.size == 1 && problems == [": unreadable"])
    #expect(throws: ReadError.self) { try read("no archive".bytes) }
  }

  @Test func readsGrayKeyFields() throws {
    let attribute = excluded.bytes + [0, 1, 0, 2]
    var zip = ZipBuilder()
    zip.add("d/a", [1], extraFields: [0x4B47: [1, 1, 4, 0, 0, 0]])
    zip.addFolder("d", extraFields: [0x4B47: [1, 2, 1, 0, 0, 0, UInt8(attribute.count), 0, 0, 0] + attribute])
    zip.add("cut", [1], extraFields: [0x4B47: [1, 3, 1, 0, 0, 0, 255, 255, 255, 255]])
    for path in ["new", "newer"] { zip.add(path, [1], extraFields: [0x4B47: [2, 1, 4, 0, 0, 0]]) }
    let (root, problems) = try read(zip.bytes)
    #expect(root.descendant("d/a")?.facts() == FileFacts(protection: .unprotected, showsFlags: true))
    #expect(root.descendant("d")?.facts() == FileFacts(flags: [.excluded], showsFlags: true))
    #expect(root.descendant("cut")?.facts() == FileFacts(protection: .complete))
    #expect(root.descendant("new")?.facts() == FileFacts())
    #expect(problems == ["cut: damaged", "new: unsupported"])
  }

  @Test func appliesCLBXMetadataLargerThanItsBuffer() throws {
    let large = [0xC6, 0, 0x10, 0, 0] + [UInt8](repeating: 7, count: 1 << 20)
    let metadata = map([
      ("d", record(mode: 0o040755, prot: 0, xattr: map([("fork", large), (excluded, [0xC4, 0])]))),
      ("d/a", record(prot: 1)), ("/d/lost", record(prot: 4)), ("d/socket", record(mode: 0o140755, prot: 0)),
    ])
    let (root, problems) = try read(clbx(metadata))
    let folder = try #require(root.descendant("filesystem1/d"))
    let children = try folder.children()
    #expect(problems.isEmpty && children.map(\.name) == ["a", "lost", "socket"])
    #expect(folder.facts() == FileFacts(flags: [.excluded], showsFlags: true))
    #expect(children.map { $0.facts().protection } == [.complete, .unprotected, nil])
    #expect(children["socket"]?.entry == nil)
    #expect(throws: ReadError(.missing, "the extraction lists this file, but does not hold it")) {
      try children["lost"]?.entry?.open()
    }
    #expect(root.descendant("filesystem2/d/a")?.facts() == FileFacts())
    #expect(try read(clbx(metadata, version: "1.0")).root.descendant("filesystem1/d/lost") == nil)
  }

  @Test func keepsWhatPrecedesDamagedCLBXMetadata() throws {
    let nested = map([("deep", [UInt8](repeating: 0x91, count: 100_000))])
    for damage in [[], [0xC1], [7], [0xDF, 255, 255, 255, 255], nested, record(prot: 1) + [0]] {
      let (root, problems) = try read(clbx(map([("d/a", record(prot: 2)), ("d/b", damage)])))
      #expect(root.descendant("filesystem1/d/a")?.facts().protection == .completeUnlessOpen)
      #expect(problems == ["metadata1/metadata.msgpack: damaged"])
    }
  }

  @Test func limitsCLBXMetadataThatExpandsOutOfProportion() throws {
    let large = map([("new", [0xC6, 0, 0x80, 0, 0] + [UInt8](repeating: 0, count: 8 << 20))])
    var zip = ZipBuilder()
    zip.add("metadata/metadata.msgpack", map([("a", large)]))
    zip.members[0].listings = 9
    zip.add("version", "CLBX-0.3.0".bytes)
    #expect(try read(zip.bytes).problems == ["metadata/metadata.msgpack: limit"])
  }
}
