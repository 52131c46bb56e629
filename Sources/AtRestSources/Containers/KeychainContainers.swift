import AtRestFormats
import AtRestModel

extension KeychainDump {
  /// One container for each owner of items, and one that stands for the items that cannot be read.
  func containers(path: String, root: String, origin: Container.Origin) -> [Container] {
    let byOwner = Dictionary(grouping: items) { $0.owner.isEmpty ? Container.keychainID : $0.owner }
    let owned = byOwner.sorted { $0.key < $1.key }.map { owner, items in
      var container = Container(id: owner, kind: .keychain, root: root, origin: origin) { _ in .folder(named: "", []) }
      container.keychain = (path, items)
      return container
    }
    let gaps = unreadable.map { ReadError(.encrypted, "keychain items that \($0.cause): \($0.count)") }
    return owned + (gaps.isEmpty ? [] : [.keychain(lacking: gaps, path: path, root: root)])
  }
}

extension Container {
  /// The id of the items that cannot be attributed to an app, and so concern every app.
  static let keychainID = "keychain"

  static func keychain(lacking problems: [ReadError], path: String, root: String) -> Container {
    Container(id: keychainID, kind: .keychain, root: root) { log in
      for problem in problems { log.add(problem, at: path) }
      log.note("Keychain items that cannot be read may belong to any app, so a value may be among them.")
      return .folder(named: "", [])
    }
  }
}
