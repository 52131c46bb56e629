import AtRestArchives
import AtRestModel
import AtRestReading
import AtRestSupport
import Foundation
import TestSupport
import Testing

@testable import AtRestSources

/// Leaves `errno` set, as an allocation can that succeeds at its second attempt.
private final class SourceWithStaleError: ByteSource {
  private let source: MemorySource

  init(_ bytes: [UInt8]) {
    source = MemorySource(bytes)
  }

  var size: Int { source.size }

  func read(at offset: Int, into buffer: MutableBytes) -> Int {
    defer { errno = ENOMEM }
    return source.read(at: offset, into: buffer)
  }
}

/// Counts how often the archive is read from its start, less the look at its signature.
private final class PassCounter: ByteSource, @unchecked Sendable {
  private let source: MemorySource
  private let lock = NSLock()
  /// Two short reads of the start tell that it is a compressed tar.
  private(set) var passes = -2
  private(set) var bytesRead = 0

  init(_ bytes: [UInt8]) {
    source = MemorySource(bytes)
  }

  var size: Int { source.size }

  func read(at offset: Int, into buffer: MutableBytes) -> Int {
    let count = source.read(at: offset, into: buffer)
    lock.withLock {
      if offset == 0 { passes += 1 }
      bytesRead += count
    }
    return count
  }
}

@Suite struct TarTreeTests {
  private static let wrappings = ["plain", "gzip", "xz", "bzip2", "zstd"]
  private let small = CompressedTar.Capacity(cacheBytes: 64 << 10, memberBytes: 8 << 10)

  private func wrapped(_ bytes: [UInt8], in wrapping: String) -> [UInt8] {
    Compression.allCases.first { "\($0)" == wrapping }.map(bytes.compressed)
      ?? (wrapping == "gzip" ? bytes.gzipped : bytes)
  }

  private func content(_ path: String, in root: Node) -> [UInt8]? {
    guard let buffer = try? root.descendant(path)?.entry?.load() else { return nil }
    return withExtendedLifetime(buffer) { buffer.bytes.array }
  }

  private func data(_ index: Int, size: Int = 2000) -> [UInt8] { [UInt8](repeating: UInt8(index), count: size + index) }

  @Test(arguments: wrappings, [0, 1 << 20]) func listsEveryKindOfMember(wrapping: String, capacity: Int) throws {
    var tar = TarBuilder()
    tar.add("./a/b/秘密.txt", "one".bytes)
    tar.addFolder("a/b", xattrs: [FileFacts.BackupFlag.excluded.rawValue: "1"])
    tar.add(rawName: [0x63, 0xE9], "two".bytes)
    tar.addHardLink("hard", to: "./cé")
    tar.addSymlink("soft", to: "hard")
    tar.addPipe("pipe")
    tar.addSparse("holes", size: 9, extents: [(1, [1, 2]), (6, [3])])
    let source = MemorySource(wrapped(tar.bytes, in: wrapping))
    let tree = try #require(
      try TarTree.read(source, name: "t", capacity: .init(cacheBytes: capacity, memberBytes: capacity)))
    let (root, problems) = (tree.root, tree.problems)
    #expect(problems.isEmpty)
    #expect(try root.children().map(\.name) == ["a", "cé", "hard", "soft", "pipe", "holes"])
    #expect(content("holes", in: root) == [0, 1, 2, 0, 0, 0, 3, 0, 0])
    #expect(content("a/b/秘密.txt", in: root) == "one".bytes)
    #expect(content("hard", in: root) == "two".bytes)
    #expect(content("soft", in: root) == nil && content("pipe", in: root) == nil)
    #expect(root.descendant("holes")?.entry?.position == 6)
    #expect(root.descendant("a/b")?.facts() == FileFacts(flags: [.excluded], showsFlags: true))
    #expect(root.descendant("a")?.facts() == FileFacts(showsFlags: true))
  }

  @Test func aNameThatEndsInsideACharacterIsNotTakenForALackOfMemory() throws {
    var tar = TarBuilder()
    // So that the next header takes a read of its own.
    tar.add("first", [UInt8](repeating: 1, count: 20_000))
    tar.add(rawName: [0x63, 0xE9], "one".bytes)
    let tree = try #require(try TarTree.read(SourceWithStaleError(tar.bytes), name: "t"))
    #expect(tree.problems.isEmpty && content("cé", in: tree.root) == "one".bytes)
  }

  @Test(arguments: wrappings) func otherContentIsNoTar(wrapping: String) throws {
    #expect(try TarTree.read(MemorySource(wrapped(data(48), in: wrapping)), name: "t") == nil)
  }

  @Test(arguments: ["plain", "gzip"]) func aCutArchiveGivesWhatItHas(wrapping: String) throws {
    var tar = TarBuilder()
    tar.add("a", "whole".bytes)
    tar.add("b", data(1))
    let source = MemorySource(wrapped(Array(tar.bytes.prefix(1536 + 700)), in: wrapping))
    let tree = try #require(try TarTree.read(source, name: "t"))
    let (root, problems) = (tree.root, tree.problems)
    #expect(content("a", in: root) == "whole".bytes)
    #expect(content("b", in: root) == Array(data(1).prefix(700)))
    #expect(root.descendant("a")?.facts() == FileFacts())
    #expect(problems.map(\.error.reason) == [.unreadable])
  }

  @Test func goesOnAfterACorruptHeader() throws {
    var tar = TarBuilder()
    for name in ["a", "b", "c"] { tar.add(name, name.bytes) }
    var bytes = tar.bytes
    bytes[1024] = 0x7A
    let tree = try #require(try TarTree.read(MemorySource(bytes), name: "t"))
    let (root, problems) = (tree.root, tree.problems)
    #expect(try root.children().map(\.name) == ["a", "c"])
    #expect(problems.map(\.error.reason) == [.unreadable])
  }

  @Test func expansionIsBounded() throws {
    var (tar, limits) = (TarBuilder(), Limits())
    tar.addSparse("holes", size: 1 << 60, extents: [(1 << 50, [7])])
    tar.add("zeros", data(0, size: 1 << 20))
    (limits.decodedBytesFloor, limits.expansionRatio) = (100_000, 1)
    let tree = try #require(try TarTree.read(MemorySource(tar.bytes.gzipped), name: "t", limits: limits))
    let (root, problems) = (tree.root, tree.problems)
    #expect(content("holes", in: root) == [7])
    #expect(problems.map(\.path) == ["holes", ""])
    #expect(problems.map(\.error.reason) == [.limit, .limit])
  }

  @Test(arguments: [(10, 1), (200, 2)]) func theUsualOrderTakesFewPasses(count: Int, passes: Int) throws {
    var tar = TarBuilder()
    for index in 0..<count { tar.add("f\(index)", data(index)) }
    for name in ["f1-wal", "Info.plist", "._f1"] { tar.add(name, name.bytes) }
    let source = PassCounter(tar.bytes.gzipped)
    let root = try #require(try TarTree.read(source, name: "t", capacity: small)).root
    for name in ["._f1", "Info.plist", "f1-wal"] { #expect(content(name, in: root) == name.bytes) }
    #expect(source.passes == 1)
    // Each is opened twice, and neighbours swap as they do between threads.
    for index in (0..<count).flatMap({ [$0 ^ 1, $0 ^ 1] }) { #expect(content("f\(index)", in: root) == data(index)) }
    #expect(source.passes == passes)
  }

  @Test func largeMembersOpenedTwiceShareTwoCursors() throws {
    var tar = TarBuilder()
    for index in 0..<20 { tar.add("f\(index)", data(index, size: 20_000)) }
    let source = PassCounter(tar.bytes.gzipped)
    let root = try #require(try TarTree.read(source, name: "t", capacity: small)).root
    for index in 0..<20 {
      #expect(try root.descendant("f\(index)")?.entry?.head(10).count == 10)
      #expect(content("f\(index)", in: root) == data(index, size: 20_000))
    }
    #expect(source.passes == 3)
  }

  @Test(arguments: [false, true]) func gzipIsResumedNearAMemberThatIsOutOfOrder(hasManyStreams: Bool) throws {
    var (tar, random) = (TarBuilder(), SeededRandom(seed: 1))
    let contents = (0..<600).map { _ in random.bytes(6000) }
    for (index, bytes) in contents.enumerated() { tar.add("f\(index)", bytes) }
    let (whole, pieceSize) = (tar.bytes, hasManyStreams ? 5000 : .max)
    let pieces = stride(from: 0, to: whole.count, by: pieceSize).map { Array(whole[$0...].prefix(pieceSize)) }
    let source = PassCounter(pieces.flatMap(\.gzipped))
    var capacity = small
    // So close that there come to be too many, and they are thinned out.
    capacity.resumeSpacing = 1000
    let root = try #require(try TarTree.read(source, name: "t", capacity: capacity)).root
    let entries = try root.children().compactMap(\.entry)
    let order = Array(contents.indices.shuffled(using: &random).prefix(40))
    let found = try WorkerPool.run(jobs: 3) { $0.map(order.count) { try? entries[order[$0]].load().array } }
    #expect(found == order.map { contents[$0] })
    #expect(source.bytesRead < 4 * source.size)
  }

  @Test func threadsMayOpenMembersInAnyOrder() throws {
    var (tar, random) = (TarBuilder(), SeededRandom(seed: 1))
    let contents = (0..<120).map { data($0, size: $0 % 10 == 0 ? 20_000 : 2000) }
    for (index, bytes) in contents.enumerated() { tar.add("f\(index)", bytes) }
    let root = try #require(try TarTree.read(MemorySource(tar.bytes.compressed(.zstd)), name: "t", capacity: small))
      .root
    let order = Array(contents.indices) + (0..<400).map { _ in Int.random(in: contents.indices, using: &random) }
    let found = try WorkerPool.run(jobs: 6) { $0.map(order.count) { content("f\(order[$0])", in: root) ?? [] } }
    #expect(found == order.map { contents[$0] })
  }
}
