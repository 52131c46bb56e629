import AtRestModel
import AtRestSupport

/// Hashes the seeds with what lies beside each suspected verifier, the likeliest first, until the work is spent.
struct VerifierTrials {
  struct Proof {
    let seedIndex: Int
    let recipe: Recipe
    let salt: Salt
    /// How the salt was spelled, if not as it is stored.
    let remark: String
  }

  /// Why a value is tried as a digest's salt. Each has its own share of the work.
  private enum Ground: CaseIterable {
    /// It is named as a salt and lies in the same record, or the value says what it is.
    case sure
    /// The digest has a telling name.
    case likely
    case chance

    /// As `Recipe.cost` counts. Together they take about a second.
    var hashes: Int {
      switch self {
      case .sure: 800_000
      case .likely: 250_000
      case .chance: 60_000
      }
    }
  }

  private struct Derivation: Hashable {
    let digest: [UInt8]
    let salt: [UInt8]
    let recipe: Recipe
    let value: [UInt8]
  }

  private typealias Value = (seedIndex: Int, bytes: [UInt8])

  /// About two seconds.
  private static let roundsOfPBKDF2 = 3_000_000
  private static let mostNamedSalts = 8
  private static let mostRounds = 3
  private static let mostInSmallRecord = 16

  /// By digest.
  private(set) var proofs: [[UInt8]: Proof] = [:]
  /// The suspects with a sure salt that were not tried to the end, by index.
  private(set) var cutShort: Set<Int> = []

  private let gathered: VerifierGatherer
  private let cancellation: Cancellation
  private var hashesLeft: [Ground: Int]
  private var roundsLeft: Int
  /// A log holds many copies of one row.
  private var derived: Set<Derivation> = []

  init(of gathered: VerifierGatherer, seeds: [Seed], effort: Int, cancellation: Cancellation) {
    self.gathered = gathered
    self.cancellation = cancellation
    hashesLeft = Dictionary(uniqueKeysWithValues: Ground.allCases.map { ($0, $0.hashes * effort) })
    roundsLeft = Self.roundsOfPBKDF2 * effort
    let suspects = gathered.suspects
    func rank(_ index: Int) -> (Int, Int, Int, Int) {
      let suspect = suspects[index]
      return (suspect.isTelling ? 0 : 1, suspect.isDeleted ? 1 : 0, suspect.ordinal, suspect.position)
    }
    let order = suspects.indices.sorted { rank($0) < rank($1) }
    for values in Self.values(of: seeds) where !values.isEmpty {
      for ground in Ground.allCases {
        for index in order where !cancellation.isCancelled {
          let isComplete = suspects[index].readings.map { test($0, of: suspects[index], on: ground, with: values) }
          if ground == .sure && isComplete.contains(false) { cutShort.insert(index) }
        }
      }
    }
  }

  /// PINs and passwords, and then the rest. No app makes a verifier of a token that its server issued.
  private static func values(of seeds: [Seed]) -> [[Value]] {
    let isCredential = { (index: Int) in [.pin, .password].contains(seeds[index].kind) }
    let others = seeds.indices.filter { !isCredential($0) && !seeds[$0].isFromTraffic }
    return [seeds.indices.filter(isCredential), others].map { indices in
      indices.flatMap { index in seeds[index].variants.map { (index, Array($0.value.utf8)) } }
    }
  }

  /// Returns false if the work did not suffice.
  private mutating func test(
    _ digest: StoredDigest, of suspect: SuspectedVerifier, on ground: Ground, with values: [Value]
  ) -> Bool {
    guard proofs[digest.bytes] == nil, ground == .sure || hashesLeft[ground, default: 0] > 0 else { return true }
    let salts = salts(for: digest, of: suspect, on: ground)
    guard !salts.isEmpty else { return true }
    var isComplete = true
    for recipes in recipes(for: digest, of: suspect, on: ground) {
      for salt in salts {
        for (bytes, remark) in salt.spellings {
          for recipe in recipes {
            for value in values {
              let trial = Derivation(digest: digest.bytes, salt: bytes, recipe: recipe, value: value.bytes)
              if recipe.isSlow && derived.contains(trial) { continue }
              guard pay(for: trial, on: ground) else {
                // A cheaper derivation may still be affordable.
                guard recipe.isSlow else { return false }
                isComplete = false
                continue
              }
              guard recipe.makes(digest.bytes, from: value.bytes, salt: bytes) else { continue }
              proofs[digest.bytes] = Proof(seedIndex: value.seedIndex, recipe: recipe, salt: salt, remark: remark)
              return true
            }
          }
        }
      }
    }
    return isComplete
  }

  private mutating func pay(for trial: Derivation, on ground: Ground) -> Bool {
    guard trial.recipe.isSlow else {
      hashesLeft[ground, default: 0] -= trial.recipe.cost
      return hashesLeft[ground, default: 0] >= 0
    }
    guard trial.recipe.cost <= roundsLeft, !cancellation.isCancelled else { return false }
    roundsLeft -= trial.recipe.cost
    derived.insert(trial)
    return true
  }

  private func salts(for digest: StoredDigest, of suspect: SuspectedVerifier, on ground: Ground) -> [Salt] {
    let unnamed: Ground = suspect.isTelling ? .likely : .chance
    guard digest.salts.isEmpty else {
      return ground == (suspect.isTelling || suspect.isStated ? .sure : .chance) ? digest.salts : []
    }
    guard ground == .sure || ground == unnamed else { return [] }
    let record = suspect.record
    func nearest(_ fields: [RecordField]) -> [Salt] {
      fields.nearest(to: suspect.position).prefix(Self.mostNamedSalts).map(\.salt)
    }
    let named = nearest(record.salts)
    let elsewhere = named.isEmpty ? nearest(gathered.named.salts) : []
    if ground == .sure { return named + (suspect.isTelling ? elsewhere : []) }
    let others = record.fields.nearest(to: suspect.position).filter { $0.role != .salt && $0.bytes.count >= 4 }
    return (suspect.isTelling ? [] : elsewhere) + others.map(\.salt)
  }

  /// In groups, each of which is tried with every salt before the next.
  private func recipes(for digest: StoredDigest, of suspect: SuspectedVerifier, on ground: Ground) -> [[Recipe]] {
    if let function = digest.statedFunction {
      return [digest.rounds.map { Recipe(method: .pbkdf2(rounds: $0), function: function) }]
    }
    guard let function = Digest(length: digest.bytes.count) else { return [] }
    let quick = (Recipe.Method.usual + (ground == .sure ? Recipe.Method.rarer : [])).map {
      Recipe(method: $0, function: function)
    }
    // A key's length does not say which function derived it.
    let functions = ([function] + Digest.verifying).withoutRepeats
    let rounds = rounds(for: digest, of: suspect, on: ground)
    return [quick]
      + functions.flatMap { function in rounds.map { [Recipe(method: .pbkdf2(rounds: $0), function: function)] } }
  }

  /// PBKDF2 is slow, so it takes more than a number that happens to lie beside a hash.
  private func rounds(for digest: StoredDigest, of suspect: SuspectedVerifier, on ground: Ground) -> [Int] {
    guard digest.rounds.isEmpty else {
      return ground == .sure ? digest.rounds : digest.rounds.filter { $0.isMultiple(of: 1000) }
    }
    let record = suspect.record
    let isSmall = record.fields.count <= Self.mostInSmallRecord
    guard ground == .sure || isSmall else { return [] }
    var fields = Array(record.rounds.nearest(to: suspect.position).prefix(Self.mostRounds))
    if fields.isEmpty && ground != .chance {
      fields = (isSmall ? record.fields : []) + gathered.named.rounds.nearest(to: suspect.position).prefix(1)
    }
    return Array(fields.compactMap(\.rounds).withoutRepeats.prefix(Self.mostRounds))
  }
}
