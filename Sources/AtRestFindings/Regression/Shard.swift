import AtRestModel

/// One of several parts of a batch. Apps are split by a hash of their ids, and so in the same way on every machine.
public struct Shard: Sendable, Hashable, Codable {
  /// From 1.
  public let number: Int
  public let count: Int
  /// How many containers all the shards have together, by which a merge knows that they saw the same inputs.
  public package(set) var containersInAll = 0
  /// The evidence that matched nothing in this shard, which is an error if that is so in all.
  public package(set) var unusedEvidence: [String] = []

  /// Nil unless the number is from 1 to the count.
  public init?(_ number: Int, of count: Int) {
    guard number >= 1, number <= count else { return nil }
    self.number = number
    self.count = count
  }
}

extension Report {
  /// Joins reports on different inputs, or all the shards of one batch.
  public init(merging reports: [Report]) throws {
    self.init()
    let shards = reports.compactMap(\.shard)
    if !shards.isEmpty { try Self.checkCompleteness(of: reports, shards: shards) }
    for report in reports { add(report.whole) }
    // What only some of them left out is shown.
    let omissions = reports.map {
      $0.omitted.map { Omission(minSeverity: $0.minSeverity, skippedRules: $0.skippedRules) }
    }
    if Set(omissions).count == 1 { omit(omissions[0]) }
    normalise()
    guard let first = shards.first else { return }
    // Every shard has read the same captures.
    gaps = gaps.withoutRepeats
    errors += first.unusedEvidence.filter { message in shards.allSatisfy { $0.unusedEvidence.contains(message) } }
    checkControlSeeds()
  }

  private static func checkCompleteness(of reports: [Report], shards: [Shard]) throws {
    guard shards.count == reports.count, Set(shards.map(\.count)).count == 1,
      Set(shards.map(\.containersInAll)).count == 1,
      Set(reports.map { $0.seeds.map(\.name) }).count == 1
    else { throw AuditError("these are not shards of one batch: their shard counts, inputs or seeds differ") }
    let (count, numbers) = (shards[0].count, shards.map(\.number))
    guard numbers.withoutRepeats == numbers else { throw AuditError("a shard is given twice") }
    let missing = (1...max(1, count)).lazy.filter { !numbers.contains($0) }.prefix(10).map { "\($0)/\(count)" }
    guard missing.isEmpty else {
      throw AuditError("the set is incomplete; missing shard \(missing.joined(separator: ", "))")
    }
    guard reports.reduce(0, { $0 + $1.containers.count { $0.kind != .remainder } }) == shards[0].containersInAll else {
      throw AuditError("the shards do not add up to the whole batch, so they were given different inputs")
    }
  }

  package mutating func checkControlSeeds() {
    for seed in seeds where seed.expected && seed.findings == 0 {
      errors.append(
        "the control value '\(seed.name)' was not found, so this may be the wrong container or one taken too early")
    }
  }
}
