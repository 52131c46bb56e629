import AtRestModel

/// Where the data lies that a report's findings of keys are about.
struct KeyedData {
  private let containers: [ContainerSummary]
  /// The findings in data whose key is exposed.
  private let opened: [Finding]
  private let shutLater: [OpaquePlace]

  init(_ report: Report, before later: Report) {
    shutLater = later.opaque
    containers = report.containers
    opened = report.findings.filter(\.concerns.hasExposedKey)
  }

  /// Those that may hold the data. A bundle that was only evidence is in no list, but has the app's id.
  func containers(ofAppWith key: Finding) -> [ContainerSummary] {
    let app = containers.first { ContainerKey($0) == ContainerKey(key) }?.app ?? key.container
    let own = containers.filter { $0.app == app && $0.kind != .keychain }
    // An unnamed copy does not have the id of the bundle that it was given.
    return own.isEmpty ? containers.filter { $0.coverage.contains(.bundle) } : own
  }

  /// The files that the finding names, and the app's values that a key of its sort opened.
  func places(openedBy key: Finding) -> [(path: String, location: String?)] {
    let concern: Concern = key.rule == Rule.keyInBundle.id ? .keyInBundle : .keyInFile
    let ids = Set(containers(ofAppWith: key).map(\.id))
    let values = opened.filter { $0.concerns.contains(concern) && ids.contains($0.container) }
    return values.map { ($0.path, $0.location) } + paths(namedBy: key).map { ($0, nil) }
  }

  /// Its detail is "it opens A, B, C and 2 more". Those that it only counts may be any that are now shut.
  private func paths(namedBy key: Finding) -> [String] {
    guard let match = key.detail?.wholeMatch(of: /it opens (.+?)( and \d+ more)?/) else { return [] }
    // A path may have a comma of its own.
    let named = ([match.1] + match.1.split(separator: ", ")).map(String.init)
    return match.2 == nil ? named : named + shutLater.map(\.path).withoutRepeats
  }
}
