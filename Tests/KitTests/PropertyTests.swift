import AtRestKit
import AtRestSupport
import TestSupport
import Testing

/// What must hold for any input, tried on random ones. The argument seeds the generator, so a failure repeats.
@Suite struct PropertyTests {
  private typealias Wrapping = @Sendable ([UInt8]) throws -> [UInt8]

  private static let wrappings: [(name: String, wrap: Wrapping)] = [
    ("base64", { $0.base64.bytes }),
    ("base64url", { $0.base64.replacing("+", with: "-").replacing("/", with: "_").replacing("=", with: "").bytes }),
    ("hex", { $0.hex.bytes }),
    ("percent", { $0.flatMap { $0.isDigit ? [$0] : "%\([$0].hex)".bytes } }),
    ("gzip", { $0.gzipped }),
    ("zlib", { $0.deflated(.zlib) }),
    ("zstd", { $0.compressed(.zstd) }),
    ("JSON", { #"{"items": [{"blob": "\#($0.base64.replacing("/", with: "\\/"))"}]}"#.bytes }),
    ("log", { "started\nsent payload=\($0.base64) ok\n".bytes }),
    ("binary plist", { (["k": [.data($0)]] as PlistValue).binary }),
    ("XML plist", { (["k": .data($0)] as PlistValue).xml }),
    (
      "SQLite",
      {
        try SQLiteBuilder("PRAGMA page_size = 512; CREATE TABLE t(v); INSERT INTO t VALUES (\($0.sqlLiteral));")
          .database
      }
    ),
    ("zip", { ZipBuilder(["a/b": $0]).bytes }),
  ]

  private func wrapped(_ value: String, using random: inout SeededRandom) throws -> (names: [String], bytes: [UInt8]) {
    var (names, bytes) = ([String](), "\(random.word()) \(value) \(random.word())".bytes)
    for _ in 0..<Int.random(in: 1...5, using: &random) {
      let wrapping = Self.wrappings[Int.random(in: Self.wrappings.indices, using: &random)]
      names.append(wrapping.name)
      bytes = try wrapping.wrap(bytes)
    }
    return (names, bytes)
  }

  @Test(arguments: 1...4 as ClosedRange<UInt64>) func aValueUnderAnyStackOfEncodingsIsFound(seed: UInt64) throws {
    var random = SeededRandom(seed: seed)
    let stacks = try (0..<60).map { _ in try wrapped(secret, using: &random) }
    let report = try audit(Dictionary(uniqueKeysWithValues: stacks.enumerated().map { ("\($0)", $1.bytes) }))
    let found = Set(report.findings.filter { $0.seed != nil }.map(\.path))
    #expect(stacks.indices.filter { !found.contains("\($0)") }.map { stacks[$0].names } == [])
    #expect(report.gaps == [])
  }

  /// The value overwrites any part of a file of any format, headers and lengths too.
  @Test(arguments: 1...4 as ClosedRange<UInt64>) func whateverAByteSearchFindsIsFound(seed: UInt64) throws {
    var random = SeededRandom(seed: seed)
    var files: [String: [UInt8]] = [:]
    for number in 0..<100 {
      var bytes = try wrapped(random.word(), using: &random).bytes
      let start = Int.random(in: 0..<bytes.count, using: &random)
      bytes.replaceSubrange(start..<min(bytes.count, start + secret.count), with: secret.uppercased().bytes)
      files["\(number)"] = bytes
    }
    let found = Set(try audit(files).findings.filter { $0.seed != nil }.map(\.path))
    #expect(Set(files.keys).subtracting(found) == [])
  }

  @Test(arguments: 1...4 as ClosedRange<UInt64>) func noReportHoldsASeed(seed: UInt64) throws {
    var random = SeededRandom(seed: seed)
    let value = random.word()
    let spellings = [value, value.uppercased(), value.bytes.hex, value.bytes.base64.replacing("/", with: "_")]
    func name() -> String { "\(random.word(4))-\(spellings[Int.random(in: spellings.indices, using: &random)])" }
    var files: [String: [UInt8]] = [:]
    for _ in 0..<10 {
      files["Documents/\(name())/\(name())"] = try wrapped(value, using: &random).bytes
      files["tmp/\(name()).json"] = #"{"\#(name())": {"https://x.test/\#(name())": "\#(value)"}}"#.bytes
      files["tmp/\(name()).zip"] = ZipBuilder([name(): Array(value.bytes.gzipped.dropLast(9))]).bytes
    }
    let seeds = [Seed(name: "it", value: value)]
    let report = try audit(files, seeds: seeds)
    #expect(!report.findings.isEmpty && !report.gaps.isEmpty)
    let rendered = Dictionary(uniqueKeysWithValues: ReportFormat.all.map { ($0.name, $0.render(report).bytes) })
    #expect(try audit(rendered, seeds: seeds) { $0.detects = false }.findings.map(\.path) == [])
  }
}
