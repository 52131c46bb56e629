import AtRestModel

/// Says which apps a group, an extension or some keychain items belong to.
package struct AppGrouping: Sendable {
  package let bundles: BundleIndex
  private let appIDs: Set<String>
  private let names: AppNames
  /// By the id of a group, an access group or an extension, the apps whose bundles name it.
  private var declaring: [String: [String]] = [:]
  private var appsByTeam: [String: Set<String>] = [:]
  private var appsWithGroups: Set<String> = []

  /// `wanted` are apps that the tester named, which may have no container. `keychains` are those of the evidence.
  package init(containers: [Container], keychains: [Container], wanted: [String], bundles: BundleIndex) {
    self.bundles = bundles
    appIDs = Set(containers.filter { $0.kind == .app || $0.kind == .bundle }.map(\.id))
    let apps = appIDs.union(wanted.filter { !$0.hasPrefix("group.") })
    names = AppNames(apps)
    let shared = (containers + keychains).filter { [.group, .appExtension, .keychain].contains($0.kind) }
    // Reading a bundle is slow, and tells nothing where nothing is shared.
    for app in shared.isEmpty ? [] : apps.sorted() {
      guard let bundle = bundles[app] else { continue }
      let accessGroups = bundle.keychainGroups.map(AccessGroup.init)
      for id in Set(bundle.appGroups + bundle.extensionIDs + accessGroups.map(\.name)) {
        declaring[id, default: []].append(app)
      }
      for team in accessGroups.compactMap(\.team) { appsByTeam[team, default: []].insert(app) }
    }
    for container in shared {
      if let team = container.keychain?.team, let app = names.app(spelledOutIn: container.id) {
        appsByTeam[team, default: []].insert(app)
      }
      if container.kind == .group { appsWithGroups.formUnion(owners(of: container)) }
    }
  }

  /// Whether an app's groups rest on names alone. An unsigned build lists no groups, though it may have some.
  package func goesByName(for app: String) -> Bool { bundles[app]?.appGroups.isEmpty != false }

  package func belongs(_ container: Container, to app: String) -> Bool {
    container.id == app || owners(of: container).contains(app)
  }

  /// Whether nothing shows whose some keychain items are, so that they may be this app's.
  package func isUndecided(_ container: Container, for app: String) -> Bool {
    guard let group = container.keychain, !isApples(container), owners(of: container).isEmpty else { return false }
    return group.team == nil || !appsByTeam.values.contains { $0.contains(app) }
  }

  /// Whether a group that is not the app's is named or signed as if its maker's.
  package func isOfSameMaker(_ container: Container, as app: String) -> Bool {
    names.haveOneMaker(container.id, app) || container.keychain?.team.flatMap { appsByTeam[$0] }?.contains(app) == true
  }

  /// The app that a container is part of, or the first of several. Its own id if it is no app's.
  package func app(of container: Container) -> String {
    appIDs.contains(container.id) ? container.id : owners(of: container).first(where: appIDs.contains) ?? container.id
  }

  package func hasGroups(_ app: String) -> Bool { appsWithGroups.contains(app) }

  package func shareAnApp(_ first: Container, _ second: Container) -> Bool {
    // Two copies of one app are separate installs.
    guard first.kind != second.kind || first.id != second.id else { return false }
    let apps = first.kind == .app || appIDs.contains(first.id) ? [first.id] : owners(of: first)
    return apps.contains { belongs(second, to: $0) }
  }

  /// In order.
  private func owners(of container: Container) -> [String] {
    let (id, declared) = (container.id, declaring[container.id] ?? [])
    let others: [String]
    switch container.content {
    case .keychain(let group):
      others = owners(ofAccessGroup: id, group, isDeclared: !declared.isEmpty)
    case .files where container.kind == .group:
      others = names.apps(sharing: id).filter(goesByName)
    case .files where container.kind == .appExtension:
      others = names.app(spelledOutIn: id).map { [$0] } ?? []
    case .files:
      return []
    }
    return declared.isEmpty ? others : Set(declared + others).sorted()
  }

  private func owners(ofAccessGroup id: String, _ group: KeychainGroup, isDeclared: Bool) -> [String] {
    let named = names.apps(sharing: id)
    guard group.ownersInOneApp.isEmpty else {
      return Set(named + group.ownersInOneApp.flatMap { names.apps(sharing: $0) + (declaring[$0] ?? []) }).sorted()
    }
    guard !isDeclared, names.app(spelledOutIn: id) == nil else { return named }
    // Any app of a team can be entitled to its shared and wildcard groups, whatever they are called.
    return Set(named).union(group.team.flatMap { appsByTeam[$0] } ?? []).sorted()
  }

  private func isApples(_ container: Container) -> Bool {
    container.id == "apple" || container.id.hasPrefix("com.apple.") || container.id.hasPrefix("group.com.apple.")
  }
}

extension Container {
  /// Whether it matters whichever app is audited: it stands for damage or for items whose owner is unknown.
  package var concernsEveryApp: Bool { standsForDamagedInput || (kind == .keychain && id == Self.keychainID) }
}
