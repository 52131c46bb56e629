/// Who made the app, as far as its id and its traffic show. It tells the app's own hosts and folders from others'.
struct Maker {
  private static let commonLabels: Set = [
    "com", "org", "net", "app", "apps", "ios", "iphone", "ipad", "mobile", "client", "group", "prod", "release", "www",
  ]
  /// Domains under these have one more label, as `example.co.uk` has.
  private static let registries: Set = ["co", "com", "org", "net", "ac", "gov", "ne", "or"]

  private let labels: [String]
  private var adopted: Set<String> = []

  init(ofApp id: String?) {
    let parts = id?.lowercased().split(separator: ".").dropFirst().map(String.init) ?? []
    labels = parts.filter { $0.count >= 3 && !Self.commonLabels.contains($0) }
  }

  /// False for files that name no app, of which nothing can be called another's.
  var isKnown: Bool { !labels.isEmpty }

  /// Many apps keep an id from before their present name.
  mutating func adopt(_ host: String) {
    adopted.insert(Self.mainLabel(of: host))
  }

  func owns(host: String) -> Bool { owns(label: Self.mainLabel(of: host)) }

  func owns(label: String) -> Bool {
    adopted.contains(label)
      || labels.contains {
        $0 == label || (min($0.count, label.count) >= 4 && ($0.contains(label) || label.contains($0)))
      }
  }

  /// Whether a folder or a key has another maker's name, as `com.crashlytics` has.
  func isStranger(_ name: String) -> Bool {
    let parts = name.lowercased().split(separator: ".").map(String.init)
    return isKnown && parts.count >= 2 && ["com", "io"].contains(parts[0]) && !parts.contains(where: owns(label:))
  }

  static func mainLabel(of host: String) -> String {
    let labels = host.lowercased().split(separator: ".").dropLast().map(String.init)
    let isUnderRegistry = labels.count > 1 && registries.contains(labels[labels.count - 1])
    return labels.dropLast(isUnderRegistry ? 1 : 0).last ?? host
  }
}
