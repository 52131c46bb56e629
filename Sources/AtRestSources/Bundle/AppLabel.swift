import AtRestDocuments
import Foundation

/// An app's name and version, as its user sees them.
package struct AppLabel: Sendable, Hashable {
  /// Anything longer is no name. It is dropped, since a cut could leave part of a secret that masking would not know.
  private static let longest = 100

  package let name: String?
  /// Such as "4.2 (871)".
  package let version: String?

  init(name: String?, release: String?, build: String?) {
    self.name = Self.tidied(name)
    let numbers = [release, build].compactMap(Self.tidied)
    version = Set(numbers).count == 2 ? "\(numbers[0]) (\(numbers[1]))" : numbers.first
  }

  /// From a bundle's `Info.plist`.
  init(info: PropertyList) {
    self.init(
      name: Self.tidied(info.string("CFBundleDisplayName")) ?? info.string("CFBundleName"),
      release: info.string("CFBundleShortVersionString"), build: info.string("CFBundleVersion"))
  }

  /// From the App Store's `iTunesMetadata.plist`.
  init(storeMetadata metadata: PropertyList) {
    self.init(
      name: Self.tidied(metadata.string("bundleDisplayName")) ?? metadata.string("itemName"),
      release: metadata.string("bundleShortVersionString"), build: metadata.string("bundleVersion"))
  }

  /// The first name and the first version that any of them has.
  init(firstOf labels: [AppLabel?]) {
    name = labels.compactMap { $0?.name }.first
    version = labels.compactMap { $0?.version }.first
  }

  /// Some names start with an invisible mark of their direction.
  private static func tidied(_ text: String?) -> String? {
    guard let text = text?.trimmingCharacters(in: .whitespacesAndNewlines.union(.controlCharacters)) else { return nil }
    return text.isEmpty || text.unicodeScalars.count > longest ? nil : text
  }
}
