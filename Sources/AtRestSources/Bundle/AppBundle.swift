import AtRestDocuments
import AtRestModel

/// What an installed or packaged app declares about where its data lives and how that is protected.
package struct AppBundle: Sendable {
  private static let sharingKeys = [
    "UIFileSharingEnabled", "LSSupportsOpeningDocumentsInPlace", "UISupportsDocumentBrowser",
  ]

  package var id: String
  var label: AppLabel
  /// Whether `Documents` is open to a paired computer or the Files app.
  package var sharesDocuments: Bool
  /// The class that new files get unless the code names another.
  package var defaultProtection: ProtectionClass?
  /// The app's and its extensions'.
  package var appGroups: [String]
  /// The app's and its extensions', with the group that each has by its application identifier.
  package var keychainGroups: [String]
  package var extensionIDs: [String]

  /// Reads a `.app` folder. Nil if it has no `Info.plist` with a `CFBundleIdentifier`.
  init?(folder: Node) {
    guard let app = Component(folder) else { return nil }
    let extensions = ["PlugIns", "Extensions"].flatMap { (try? folder.descendant($0)?.children()) ?? [] }
      .filter { $0.name.hasSuffix(".appex") }.compactMap(Component.init)
    let entitlements = ([app] + extensions).compactMap(\.entitlements)
    id = app.id
    label = AppLabel(info: app.info)
    sharesDocuments = Self.sharingKeys.contains(where: app.isEnabled)
    defaultProtection = app.entitlements?.defaultProtection
    appGroups = Set(entitlements.flatMap(\.appGroups)).sorted()
    keychainGroups = Set(entitlements.flatMap(\.keychainGroups)).sorted()
    extensionIDs = Set(extensions.map(\.id)).sorted()
  }
}

/// The app or one of its extensions.
private struct Component {
  let id: String
  let info: PropertyList
  let entitlements: Entitlements?

  init?(_ folder: Node) {
    guard let children = try? folder.children(), let info = children["Info.plist"]?.propertyList,
      let id = info.string("CFBundleIdentifier"), !id.isEmpty
    else { return nil }
    let executable =
      info.string("CFBundleExecutable") ?? folder.name.split(separator: ".").dropLast().joined(separator: ".")
    self.id = id
    self.info = info
    entitlements =
      children[executable]?.entry.flatMap(Entitlements.init(executable:))
      ?? children["embedded.mobileprovision"]?.entry.flatMap(Entitlements.init(profile:))
  }

  func isEnabled(_ key: String) -> Bool {
    info.bool(key) ?? info.integer(key).map { $0 != 0 }
      ?? ["yes", "true", "1"].contains(info.string(key)?.lowercased())
  }
}
