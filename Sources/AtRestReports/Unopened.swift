import AtRestFindings
import AtRestModel

/// The places that look encrypted and were not opened, as every format tells of them.
struct Unopened {
  /// What might open a place. The raw value is the tester's option.
  enum Need: String, CaseIterable {
    case bundle = "--evidence APP"
    case keychain = "--evidence KEYCHAIN-DUMP"
    case key = "--key-file"
    case effort = "--key-effort N"

    /// For a client.
    var material: String {
      switch self {
      case .bundle: "the app's bundle"
      case .keychain: "a dump of its Keychain items"
      case .key: "the key itself"
      case .effort: "a longer search"
      }
    }
  }

  struct Place {
    let opaque: OpaquePlace
    /// Such as "looks encrypted with RNCryptor".
    let appearance: String
    let needs: [Need]

    /// Its location, to follow its path.
    var within: String { opaque.location.isEmpty ? "" : " › \(opaque.location)" }

    /// What follows its name in a message for the tester.
    var remark: String { "\(appearance) (\(needs.map(\.rawValue).joined(separator: ", ")))" }
  }

  let places: [Place]
  /// The report's gaps, without those that only repeat one of the places.
  let otherGaps: [Gap]

  /// What might open any of the places.
  var needs: [Need] { Need.allCases.filter { need in places.contains { $0.needs.contains(need) } } }

  init(_ report: Report) {
    let byFile = Dictionary(grouping: report.opaque, by: \.file)
    let gaps = Dictionary(grouping: report.gaps) { gap in
      gap.reason == .encrypted && byFile[gap.file, default: []].contains { $0.isAlso(gap) }
    }
    otherGaps = gaps[false] ?? []
    let repeated = Dictionary(grouping: gaps[true] ?? [], by: \.file)
    let evidence = Evidence(report)
    places = report.opaque.map { place in
      let effort: [Need] = place.isSearchCutShort ? [.effort] : []
      return Place(
        opaque: place, appearance: place.appearance(given: repeated[place.file]?.first),
        needs: evidence.lacking(for: place) + [.key] + effort)
    }
  }
}

/// The apps whose bundles and keychain items were at hand.
private struct Evidence {
  private let apps: [[String]: String]
  private let withBundle: Set<String>
  private let withKeychain: Set<String>

  init(_ report: Report) {
    apps = Dictionary(report.containers.map { ([$0.input, $0.id], $0.app) }) { first, _ in first }
    withBundle = Set(report.containers.filter { $0.kind == .bundle || $0.coverage.contains(.bundle) }.map(\.app))
    withKeychain = Set(report.containers.filter { $0.coverage.contains(.keychain) }.map(\.app))
  }

  func lacking(for place: OpaquePlace) -> [Unopened.Need] {
    let app = apps[[place.input, place.container]] ?? place.container
    // A copy that is not named by a bundle id could be any app's.
    let hasKeychain = app.contains(".") ? withKeychain.contains(app) : !withKeychain.isEmpty
    return (withBundle.contains(app) ? [] : [.bundle]) + (hasKeychain ? [] : [.keychain])
  }
}

extension OpaquePlace {
  var file: [String] { [input, container, path] }

  /// A file may have other encrypted things, such as a private key, which are gaps only.
  fileprivate func isAlso(_ gap: Gap) -> Bool {
    location.isEmpty || gap.detail.hasSuffix(", at \(location)") || format.map(gap.detail.hasPrefix) == true
  }

  fileprivate func appearance(given gap: Gap?) -> String {
    let cut = isSearchCutShort ? ", and the search for its key was cut short" : ""
    // The reader of a store knows best what it seems to be.
    if let gap, location.isEmpty, gap.detail.hasPrefix("appears to be") { return gap.detail.forClient + cut }
    let count = values > 1 ? ", in \(values.counting("value"))" : ""
    return "looks encrypted\(format.map { " with \($0)" } ?? "")\(count)\(cut)"
  }
}

extension Gap {
  fileprivate var file: [String] { [input, container, path] }
}
