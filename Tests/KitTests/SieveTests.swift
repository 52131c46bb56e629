import AtRestMatching
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestFormats
@testable import AtRestKit
@testable import AtRestReading

/// The plain walk, which hands over every value, is the oracle.
@Suite struct SieveTests {
  private func scanner(seeds: [Seed], detects: Bool, sieves: Bool) throws -> StoreScanner {
    let matcher = try Matcher(seeds: seeds, detectors: detects ? Detector.builtIn : [])
    let context = ReadContext(registry: .standard, sieves: sieves)
    return StoreScanner(matcher: matcher, context: context, listsWeakMatches: false)
  }

  private func stores(_ files: [(path: String, bytes: [UInt8])]) -> [Store] {
    FileSet(files.map { Entry(path: $0.path, bytes: $0.bytes) }).stores()
  }

  @Test(arguments: [true, false], [true, false])
  func aWalkGivesTheSameWithASieveAsWithout(detects: Bool, hasNumericSeed: Bool) throws {
    let pin = hasNumericSeed ? [Seed(name: "pin", value: MixedValues.pin)] : []
    let seeds = [Seed(name: "token", value: secret)] + pin
    let sieved = try scanner(seeds: seeds, detects: detects, sieves: true)
    let plain = try scanner(seeds: seeds, detects: detects, sieves: false)
    var kinds: Set<String> = []
    for seed in UInt64(0)..<30 {
      var values = MixedValues(random: SeededRandom(seed: seed), rarity: [2, 6, 40][Int(seed % 3)])
      for store in stores(try values.files()) {
        let expected = plain.scan(store).facts
        #expect(sieved.scan(store).facts == expected, "\(store.path) of seed \(seed)")
        kinds.formUnion(expected.map { String($0.prefix { $0 != " " }) })
      }
    }
    #expect(kinds.isSuperset(of: ["sighting", "opaque", "problem", "verifier"]))
  }

  /// In each, only one of the sieve's tests stands between the value and being dropped.
  @Test(arguments: [
    #"{"a": "pbkdf2$1$abcdefghijklmnop"}"#, #"{"name": "pin", "value": "4827"}"#, #"{"pin": {"value": 4827}}"#,
    #"{"a": "<a><pin>4827</pin></a>"}"#, #"{"pin": [4827]}"#, #"{"ann@example.org": true}"#,
  ])
  func aValueThatComesToSomethingIsKept(json: String) throws {
    let store = stores([("a.json", json.bytes)])[0]
    let plain = try scanner(seeds: [], detects: true, sieves: false).scan(store)
    #expect(!plain.hits.sightings.isEmpty || plain.summary.mayHoldVerifier)
    #expect(try scanner(seeds: [], detects: true, sieves: true).scan(store).facts == plain.facts)
  }

  @Test(arguments: ["small.db", "wal.db", "list.plist"]) func aTokenIsFoundBetweenFieldsThatTouchIt(name: String) throws
  {
    let key = "AKIA" + "XQ7LM2VT5RB4KW6Z"
    let mode = name == "wal.db" ? "WAL" : "DELETE"
    let script = "PRAGMA journal_mode = \(mode); CREATE TABLE t(a, b, c); INSERT INTO t VALUES ('ann', '\(key)', 'on');"
    let list: PlistValue = [.string(key), "on"]
    let files = name == "list.plist" ? [(name, list.binary)] : try SQLiteBuilder(script).files(at: name)
    let findings = try audit(Dictionary(uniqueKeysWithValues: files)).findings
    #expect(
      findings.map { "\($0.rule) \($0.location)" } == [
        "aws-access-key " + (name == "list.plist" ? "[0]" : "t.b (row 1)")
      ])
  }

  @Test(arguments: [1, 63, 64, 65, 127, 128, 300]) func noSliceWithACandidateIsCleared(size: Int) {
    [UInt8](repeating: 0, count: size).withBytes { page in
      for candidate in [0, size / 2, size - 1] {
        var searched = SearchedBytes(page)
        searched.mark(candidate)
        #expect((0...candidate).allSatisfy { !searched.clears(page.slice($0, candidate + 1)) })
        #expect((candidate + 1...size).allSatisfy { !searched.clears(page.slice(candidate, $0)) })
        if candidate > 16 { #expect(searched.clears(page.upTo(candidate - 8))) }
      }
    }
  }

  @Test func valuesThatComeToNothingAreNotHandedOver() throws {
    var random = SeededRandom(seed: 1)
    let posts = (0..<200).map { _ in #"{"id":"\#(random.bytes(16).hex)","at":17,"text":"see you at noon"}"# }
    let counter = ValueCounter()
    let file = stores([("feed.json", "[\(posts.joined(separator: ","))]".bytes)])[0]
    _ = StoreWalker(context: ReadContext(registry: .standard, sieves: false), visitor: counter).walk(file)
    #expect(counter.count > 1200)
    counter.count = 0
    _ = StoreWalker(context: ReadContext(registry: .standard), visitor: counter).walk(file)
    #expect(counter.count < 100)
  }

  @Test func aRowThatALogRepeatsIsReadOnceIfItComesToNothing() throws {
    let blob = PlistValue.dictionary([("a", "b")]).binary.sqlLiteral
    let commits = String(repeating: "INSERT INTO t VALUES (\(blob));", count: 40)
    let files = try SQLiteBuilder("PRAGMA journal_mode = WAL; CREATE TABLE t(a);" + commits).files()
    let counter = ValueCounter()
    _ = StoreWalker(context: ReadContext(registry: .standard), visitor: counter).walk(stores(files)[0])
    // 40 live rows and 39 old ones, where the log has 780 copies.
    #expect(counter.plists == 79)
  }

  @Test func noReaderKnowsAShortValueThatItHasRuledOut() {
    var random = SeededRandom(seed: 2)
    var known = 0
    for _ in 0..<20_000 {
      // Small numbers make lengths that fit.
      let mask: UInt8 = random.next() % 2 == 0 ? 0xFF : 0x8F
      let length = 6 + Int(random.next() % UInt64(Probe.longestShortValue - 5))
      random.bytes(length).map { $0 & mask }.withBytes { bytes in
        let probe = Probe(bytes: bytes, isComplete: true)
        let readers = FormatRegistry.standard.readers.filter { !$0.mayKnowShortValue(startingWith: bytes[0]) }
        #expect(
          !readers.contains { $0.signature != .anyFile && $0.recognizes(probe, store: nil) }, "\(bytes.array.hex)")
        if Self.table.knows(probe) { known += 1 }
      }
    }
    #expect(known > 0)
  }

  private static let table = ReaderTable(FormatRegistry.standard.readers)
}

/// Finds nothing anywhere.
private final class ValueCounter: SievingVisitor {
  let (wantsNumbers, wantsLeaves, longestMatch) = (false, false, 0)
  let (wantsEveryNumber, wantsShapes, findCount) = (false, false, 0)
  var count = 0
  var plists = 0

  func open(_ value: Value, at cursor: Cursor) -> Int? {
    count += 1
    if value.bytes.starts(with: "bplist") { plists += 1 }
    return nil
  }

  func leaf(_ value: Value, at cursor: Cursor) {}
  func mayWant(_ bytes: Bytes) -> Bool { false }
  func wants(valuesNamed name: Bytes) -> Bool { false }
  func wants(shapeOf text: Bytes) -> Bool { false }
  func isKnownClean(_ value: Value) -> Bool { true }
  func findCandidates(in bytes: Bytes, found: (Int) -> Void) {}
}

extension StoreResult {
  /// All that the later steps can see of it.
  fileprivate var facts: [String] {
    let sightings = hits.sightings.map { sighting in
      "sighting \(sighting.rule.id) \(sighting.seedIndex ?? -1) \(sighting.trail.location) \(sighting.copies) "
        + "\(sighting.isDeleted) \(sighting.storedIn as Any) \(sighting.secrets.sorted(by: <))"
    }
    let opaque = summary.opaque.places.map { "opaque \($0.trail.location) \($0.count) \($0.likelihood) \($0.samples)" }
    return sightings + opaque + problems.map { "problem \($0.error) \($0.trail.location)" }
      + ["secrets \(hits.secrets.sorted(by: <))", "weak \(hits.weakMatches.sorted(by: <))"]
      + (summary.mayHoldVerifier ? ["verifier \(summary.verifierSign)"] : [])
  }
}
