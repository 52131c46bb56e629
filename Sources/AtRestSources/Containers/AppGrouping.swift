import AtRestModel

/// Says which apps a group, an extension or some keychain items belong to.
package struct AppGrouping: Sendable {
  private let appIDs: Set<String>
  private let groups: [Container]
  package let bundles: BundleIndex

  package init(containers: [Container], bundles: BundleIndex) {
    appIDs = Set(containers.filter { $0.kind == .app || $0.kind == .bundle }.map(\.id))
    groups = containers.filter { $0.kind == .group }
    self.bundles = bundles
  }

  /// Whether the answer for an app rests on names alone.
  package func goesByName(for app: String) -> Bool { bundles[app] == nil }

  package func belongs(_ container: Container, to app: String) -> Bool {
    if container.id == app { return true }
    let bundle = bundles[app]
    switch container.kind {
    case .appExtension:
      return bundle?.extensionIDs.contains(container.id) == true || nearestApp(to: container.id, among: [app]) == app
    case .group:
      // An unsigned build lists no groups, though it may have some.
      guard let groups = bundle?.appGroups, !groups.isEmpty else { return isNamedAfter(container.id, app) }
      return groups.contains(container.id)
    case .keychain:
      let groups = (bundle?.keychainGroups ?? []) + (bundle?.appGroups ?? [])
      return groups.contains { $0 == container.id || $0.hasSuffix("." + container.id) }
        || isNamedAfter(container.id, app)
    default:
      return false
    }
  }

  /// The app that a container is part of, or the first of several. Its own id if it is no app's.
  package func app(of container: Container) -> String {
    appIDs.contains(container.id) ? container.id : apps(of: container).min() ?? container.id
  }

  package func hasGroups(_ app: String) -> Bool { groups.contains { belongs($0, to: app) } }

  package func shareAnApp(_ first: Container, _ second: Container) -> Bool {
    // Two copies of one app are separate installs.
    (first.kind != second.kind || first.id != second.id) && apps(of: first).contains { belongs(second, to: $0) }
  }

  private func apps(of container: Container) -> [String] {
    container.kind == .app ? [container.id] : appIDs.filter { belongs(container, to: $0) }
  }

  /// A shared name belongs to the app that it spells out, or else to every app of that maker.
  private func isNamedAfter(_ id: String, _ app: String) -> Bool {
    let name = id.hasPrefix("group.") ? String(id.dropFirst(6)) : id
    if let nearest = nearestApp(to: name, among: [app]) { return nearest == app }
    let maker = app.split(separator: ".").prefix(2)
    return maker.count == 2 && name.split(separator: ".").starts(with: maker)
  }

  private func nearestApp(to id: String, among others: Set<String>) -> String? {
    let parts = id.split(separator: ".")
    return parts.indices.reversed().lazy.map { parts[...$0].joined(separator: ".") }
      .first { appIDs.contains($0) || others.contains($0) }
  }
}

extension Container {
  /// Whether it matters whichever app is audited: it stands for damage or for items whose owner is unknown.
  package var concernsEveryApp: Bool { standsForDamagedInput || (kind == .keychain && id == Self.keychainID) }
}
