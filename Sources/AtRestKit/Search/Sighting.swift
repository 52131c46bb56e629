import AtRestFindings
import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSupport

/// Something to report at one place in a store, before it is judged.
struct Sighting: Sendable {
  struct Subject: Hashable {
    fileprivate var rule = Rule.storedValue
    fileprivate var seedIndex: Int?
    fileprivate var detector: Detector?

    /// By its index among the audit's seeds.
    static func seed(_ index: Int) -> Subject { Subject(seedIndex: index) }
    static func detector(_ detector: Detector) -> Subject { Subject(rule: detector.rule, detector: detector) }
    /// What a detector matched, and what seems to be no credential after all.
    static func dismissed(_ detector: Detector) -> Subject { Subject(rule: .otherToken, detector: detector) }
    static func rule(_ rule: Rule) -> Subject { Subject(rule: rule) }
  }

  /// Where it comes among the places of one subject in one store.
  enum Rank {
    case listed
    /// One of many, which a report sums up.
    case further
    /// It stands for all the places that were too many to tell apart.
    case rest
  }

  struct CookieFacts {
    let domain: String
    /// In seconds since 1970.
    let expiry: Double?

    init(_ cookie: Cookie) {
      domain = cookie.domain.string
      expiry = cookie.expiry
    }
  }

  /// Where the key lies that a value was opened with.
  struct Opening {
    let source: PlaceFacts.Key
    /// The input or the evidence that has it.
    let input: String?
  }

  var subject: Subject
  var trail: [OwnedStep]
  var storedIn: Finding.StoredIn?
  var offsetInValue: Int?
  var isDeleted = false
  /// A short seed inside a longer word or in binary data.
  var isWeak = false
  var isDigest = false
  /// The salted hash, HMAC or derived key that the seed was proved to give.
  var verifiedDigest: [UInt8]?
  /// Whether the seed is in a key or a name rather than in a value.
  var isInKey = false
  var copies = 1
  /// Nil where a rule is about the place and not about a value.
  var stored: StoredText?
  /// How often each of a detector's secrets is here.
  var secrets: [String: Int] = [:]
  var claim = Claim.firm
  /// Of the cookie that it is in.
  var cookie: CookieFacts?
  /// Whether it is the cookie of a site that seems not to be the app's.
  var isForeign = false
  /// A remark for the report, such as which store a key opens.
  var detail: String?
  var rank = Rank.listed
  var opening: Opening?
  /// For a constant of a program, whose offset moves with every build: the first place that it is the key of.
  var purpose: [OwnedStep] = []
  /// How many steps of the trail say what the whole store is.
  private(set) var leadingSteps = 0

  var isVerifier: Bool { verifiedDigest != nil || detector?.id == Detector.passwordHashID }
  var seedIndex: Int? { subject.seedIndex }
  var detector: Detector? { subject.detector }
  var rule: Rule { subject.rule }
  /// As a walk of its store sees it.
  var placeInStore: [OwnedStep] { Array(trail.dropFirst(leadingSteps)).place }

  mutating func lead(with steps: [OwnedStep]) {
    trail.insert(contentsOf: steps, at: 0)
    leadingSteps += steps.count
  }
}
