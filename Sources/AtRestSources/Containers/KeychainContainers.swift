import AtRestModel
import AtRestReading

/// The keychain items of one access group.
package struct KeychainGroup: Sendable {
  /// The file that they came from.
  package let path: String
  package var items: [KeychainItem] = []
  /// Whether that file lay among an input's others, and was not named by the tester.
  package var isAmongFiles = false
  /// That file, if it is a tool's output, and the piece of the input's remainder that is from it.
  package var dump: (file: Entry, otherText: Entry)?
  /// Why some items are not among them.
  var problems: [ReadError] = []
  /// Where the dump was taken from inside one app: the owners of all its items, which that app can all read.
  var ownersInOneApp: [String] = []

  package var isFromOneApp: Bool { !ownersInOneApp.isEmpty }
  var team: String? { items.first?.team }

  func report(to log: ListingLog) {
    for problem in problems { log.add(problem, at: path) }
    if !problems.isEmpty {
      log.note("Keychain items that cannot be read may belong to any app, so a value may be among them.")
    }
  }
}

extension KeychainDump {
  /// One container for each access group, and one that stands for the items that cannot be read.
  func containers(
    path: String, root: String, origin: Container.Origin, isAmongFiles: Bool = false, dump: (Entry, Entry)? = nil
  ) -> [Container] {
    let owners = isFromOneApp ? Set(items.map(\.owner)).sorted() : []
    let groups = Dictionary(grouping: items, by: \.accessGroup).values
      .sorted { ($0[0].owner, $0[0].accessGroup) < ($1[0].owner, $1[0].accessGroup) }
    let owned = groups.map { items in
      Container(
        id: items[0].owner.isEmpty ? Container.keychainID : items[0].owner, kind: .keychain, root: root, origin: origin,
        content: .keychain(
          KeychainGroup(path: path, items: items, isAmongFiles: isAmongFiles, dump: dump, ownersInOneApp: owners)))
    }
    let gaps = unreadable.map { ReadError(.encrypted, "keychain items that \($0.cause): \($0.count)") } + damage
    return owned + (gaps.isEmpty ? [] : [.keychain(lacking: gaps, path: path, root: root)])
  }

  /// One for each cause.
  private var damage: [ReadError] {
    Dictionary(grouping: brokenItems, by: \.cause).map { cause, items in
      let more = items.count > 1 ? " (and \(items.count - 1) more like it)" : ""
      return .damaged("the keychain item at line \(items[0].line)\(more) was only searched as raw bytes: \(cause)")
    }
  }
}

extension Container {
  /// The id of the items that cannot be attributed to an app, and so concern every app.
  static let keychainID = "keychain"

  static func keychain(lacking problems: [ReadError], path: String, root: String) -> Container {
    let group = KeychainGroup(path: path, problems: problems)
    return Container(id: keychainID, kind: .keychain, root: root, origin: .copy, content: .keychain(group))
  }

  /// The items of several access groups of one dump, as one container that names none of their apps.
  package init?(joining groups: [Container]) {
    guard let first = groups.first, let path = first.keychain?.path else { return nil }
    let joined = KeychainGroup(
      path: path, items: groups.flatMap { $0.keychain?.items ?? [] }, isAmongFiles: first.keychain?.isAmongFiles == true
    )
    self.init(
      id: "other keychain groups", kind: .keychain, root: first.root, origin: first.origin, content: .keychain(joined))
  }
}
