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
  private var later: [[String]: [Place]] = [:]
  private var earlier: [String: Set<Place>] = [:]

  init(_ report: Report, after old: Report) {
    for opaque in report.opaque {
      let place = Place(path: opaque.path, location: opaque.location)
      later[[opaque.input, opaque.container, place.path], default: []].append(place)
    }
    for opaque in old.opaque {
      earlier[opaque.container, default: []].insert(Place(path: opaque.path, location: opaque.location))
    }
  }

  /// An app that starts to encrypt a value often renames it, so any place of the file counts that was not shut before.
  /// `location` is nil where only the file is known.
  func mayHide(path: String, location: String?, in container: ContainerSummary) -> Bool {
    let sought = Place(path: path, location: location ?? "")
    return later[[container.input, container.id, sought.path], default: []].contains { place in
      let overlaps =
        sought.steps.starts(with: place.steps) || (location != nil && place.steps.starts(with: sought.steps))
      return overlaps || !earlier[container.id, default: []].contains(place)
    }
  }
}
