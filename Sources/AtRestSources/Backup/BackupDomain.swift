import AtRestModel

/// A backup's name for a container, such as `AppDomain-com.example.app`.
struct BackupDomain {
  private static let kindByPrefix: [Substring: ContainerSummary.Kind] = [
    "AppDomain": .app, "AppDomainGroup": .group, "AppDomainPlugin": .appExtension,
  ]

  let id: String
  let kind: ContainerSummary.Kind

  init(_ name: String) {
    // At the first hyphen only: an identifier can have more.
    let parts = name.split(separator: "-", maxSplits: 1)
    kind = parts.count == 2 ? Self.kindByPrefix[parts[0]] ?? .system : .system
    id = parts.count == 2 ? String(parts[1]) : name
  }

  /// Whether a folder is named after a domain, as it is when a tool has laid a backup out as `domain/path`.
  static func isName(_ name: String) -> Bool {
    let prefix = name.prefix { $0 != "-" }
    return kindByPrefix[prefix] != nil
      ? prefix.count + 1 < name.count : prefix.hasSuffix("Domain") && prefix != "Domain"
  }

  static func isLayout(_ children: [Node]) -> Bool {
    children.contains { $0.isFolder && ($0.name == "HomeDomain" || (isName($0.name) && Self($0.name).kind != .system)) }
  }
}
