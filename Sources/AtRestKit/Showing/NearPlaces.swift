import AtRestReading
import AtRestSupport

/// Gathers the locations that one which is not there may be a slip for.
struct NearPlaces {
  private static let mostCompared = 5000
  private static let separator = " › "

  private let steps: [String]
  /// The locations that end in the same name.
  private var namesakes: [String] = []
  /// The longest start that some location shares with it, and the steps that follow there.
  private var shared: [String] = []
  private var followers: [String] = []
  private var seen: Set<String> = []

  init(to location: String) {
    steps = location.split { $0 == ">" || $0 == "›" }.map { String($0).withBytes(\.trimmed.string) }
  }

  mutating func add(_ trail: [OwnedStep]) {
    if namesakes.count < 3, let name = steps.last?.lowercased(),
      let index = trail.lastIndex(where: { $0.name.lowercased() == name })
    {
      namesakes = (namesakes + [Array(trail[...index]).location]).withoutRepeats
    }
    let own = trail.location.split(separator: Self.separator).map(String.init)
    let count = zip(own, steps).prefix { $0 == $1 }.count
    guard count >= shared.count else { return }
    if count > shared.count {
      shared = Array(own.prefix(count))
      followers = []
      seen = []
    }
    guard count < own.count, followers.count < Self.mostCompared, own[count].count <= 300 else { return }
    if seen.insert(own[count]).inserted { followers.append(own[count]) }
  }

  var best: [String] {
    let wanted = String(steps.dropFirst(shared.count).first?.prefix(300) ?? "")
    let close = wanted.nearest(in: followers)
    let next = close.isEmpty && namesakes.isEmpty ? wanted.nearest(in: followers, tolerance: .max) : close
    let all = namesakes + next.map { (shared + [$0]).joined(separator: Self.separator) }
    return all.isEmpty && !shared.isEmpty ? [shared.joined(separator: Self.separator)] : all.withoutRepeats
  }
}
