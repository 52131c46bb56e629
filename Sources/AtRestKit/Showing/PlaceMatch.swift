import AtRestReading

/// A value that lies at a location, or beneath it.
struct PlaceMatch {
  /// Only the places of the highest rank are meant.
  struct Rank: Comparable {
    var shortcuts: Int
    /// How much of the location the readers' own steps account for.
    var length: Int
    var isAtLandmark = false

    static func < (left: Rank, right: Rank) -> Bool {
      if left.shortcuts != right.shortcuts { return left.shortcuts > right.shortcuts }
      if left.length != right.length { return left.length < right.length }
      return !left.isAtLandmark && right.isAtLandmark
    }

    func hasSameSteps(as other: Rank) -> Bool { shortcuts == other.shortcuts && length == other.length }
  }

  /// Of the place.
  let trail: [OwnedStep]
  var rank: Rank
  /// Whether the value is at the place itself.
  let isExact: Bool
  var isDeleted: Bool
  var tail: LocationTail?
  /// Where in the value the finding starts.
  var focus: Int?
  var cookie: CookieFlags?
}
