import AtRestModel
import AtRestSupport

/// Says whether a place that a later run could not open may hold what an earlier run found.
struct UnopenedPlaces {
  /// Without what differs between installs.
  private struct Place: Hashable {
    let path: String
    let steps: [String]

    init(path: String, location: String) {
      self.path = path.withoutVolatileParts
      // A column is one place, whichever row comes first.
      steps = location.withoutVolatileParts.filter { !$0.isNumber }.split(separator: " › ").map(String.init)
    }
  }

  /// By input, container and path.
  private let later: [[String]: [Place]]
  private let doubtful: [[String]: [Place]]
  private var earlier: [String: Set<Place>] = [:]

  init(_ report: Report, after old: Report) {
    later = Self.byFile(report.opaque)
    doubtful = Self.byFile(report.perhapsOpaque)
    for opaque in old.opaque {
      earlier[opaque.container, default: []].insert(Place(path: opaque.path, location: opaque.location))
    }
  }

  /// An app that starts to encrypt a value often renames it, so any place of the file counts that was not shut before.
  /// `location` is nil where only the file is known.
  func mayHide(path: String, location: String?, in container: ContainerSummary) -> Bool {
    let sought = Place(path: path, location: location ?? "")
    func overlaps(_ place: Place) -> Bool {
      sought.steps.starts(with: place.steps) || (location != nil && place.steps.starts(with: sought.steps))
    }
    let file = [container.input, container.id, sought.path]
    return doubtful[file, default: []].contains(where: overlaps)
      || later[file, default: []].contains { overlaps($0) || !earlier[container.id, default: []].contains($0) }
  }

  private static func byFile(_ places: [OpaquePlace]) -> [[String]: [Place]] {
    Dictionary(grouping: places) { [$0.input, $0.container, $0.path.withoutVolatileParts] }
      .mapValues { $0.map { Place(path: $0.path, location: $0.location) } }
  }
}
