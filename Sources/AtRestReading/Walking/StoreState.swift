import AtRestModel

/// A problem that a walk met, and where.
package struct ReadProblem: Sendable {
  package let error: ReadError
  package let trail: [OwnedStep]

  package init(error: ReadError, trail: [OwnedStep]) {
    self.error = error
    self.trail = trail
  }
}

/// What a walk learnt about its store, besides values and problems.
package struct StoreSummary: Sendable {
  package enum Snapshot: Sendable {
    case blank, showsSomething
    /// It could not be decoded, which is a gap, so it is not known what it shows.
    case undecoded
  }

  /// The store's format, if a reader knew it.
  package var format: Format?
  /// Set if the store is encrypted and no key was given.
  package var lock: StoreLock?
  /// The values that may be encrypted, and that no key opened.
  package var opaque = OpaqueSurvey()
  /// The trail of the first value that was opened at each place, up to its cipher.
  package var opened: [[OwnedStep]] = []
  /// Set if the store is an app-switcher snapshot.
  package var snapshot: Snapshot?
  /// How many pictures it is or holds whose text nobody asked to have read.
  package var unreadPictures = 0
  package private(set) var verifierSign = VerifierSign.none

  package init() {}

  /// Whether it has a value that could be a salted hash.
  package var mayHoldVerifier: Bool { opaque.mayHoldVerifier || verifierSign != .none }
}

extension StoreSummary {
  mutating func note(_ sign: VerifierSign) { verifierSign = max(verifierSign, sign) }
}

/// What is known of the store that is being walked.
struct StoreState: Sendable {
  /// A store's further problems add nothing for a reader of the report.
  private static let mostProblemsOfAKind = 5

  var keys = StoreKeys()
  var summary = StoreSummary()
  private(set) var problems: [ReadProblem] = []
  private var openedPlaces: Set<Int> = []

  mutating func noteOpenedValue(at cursor: Cursor) {
    var hasher = Hasher()
    cursor.trail.hashPlace(into: &hasher)
    if openedPlaces.insert(hasher.finalize()).inserted { summary.opened.append(cursor.trail.map(OwnedStep.init)) }
  }

  /// Takes in what a walk of one of its parts learnt.
  mutating func add(part: StoreState) {
    for problem in part.problems { add(problem) }
    summary.opaque.add(part.summary.opaque)
    summary.note(part.summary.verifierSign)
    summary.opened += part.summary.opened
  }

  mutating func add(_ problem: ReadProblem) {
    let alike = problems.filter { $0.error.reason == problem.error.reason }
    if alike.count < Self.mostProblemsOfAKind, !alike.contains(where: { $0.error == problem.error }) {
      problems.append(problem)
    }
  }
}
