import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestReports
import AtRestSources
import AtRestSupport

/// A file, folder, link or keychain group of an input.
struct InputItem {
  let target: AuditTarget
  /// From the container's root. Empty for that root.
  let path: String
  /// From the input's root.
  let fullPath: String
  /// For a file: the store that it is part of.
  var store: Store?
  var keychainItems: [KeychainItem] = []
  var annotations: (() throws -> [Annotation])?

  var isSidecar: Bool { store.map { $0.path != path } ?? false }
  var entry: Entry? { store?.entries.first { $0.path == path } }

  /// All that is in a container. `input` is what the tester named, which may be a folder around the target's own.
  static func all(in target: AuditTarget, listing: Listing, input: String) -> [InputItem] {
    let archive = target.inputName.hasPrefix(input) ? String(target.inputName.dropFirst(input.count)).withoutDots : ""
    let root = archive.appendingPath(target.container.root)
    let annotations = Dictionary(listing.annotated.map { ($0.path.withoutDots, $0.read) }) { first, _ in first }
    func item(_ path: String, store: Store? = nil) -> InputItem {
      InputItem(
        target: target, path: path, fullPath: root.appendingPath(path), store: store, annotations: annotations[path])
    }
    if let keychain = target.container.keychain {
      var group = item(keychain.path)
      group.keychainItems = keychain.items
      return [group]
    }
    let files = listing.files.stores().flatMap { store in store.entries.map { item($0.path, store: store) } }
    return [item("")] + listing.otherPaths.map { item($0) } + files
  }
}

/// Works out which paths of an input a person or a report means.
struct PathChoice {
  /// From the input's root. There are several only if the path was masked.
  let paths: [String]

  /// `typed` runs from the input's root, a container's or this computer's, or is the end of a path.
  init(_ typed: String, among items: [InputItem], input: String) throws {
    let plain = typed.withoutDots
    let onHost = HostFolder.way(from: input, to: typed)
    let pattern = PathPattern(masked: typed)
    let isMasked = typed.unmaskedParts.count > 1
    let ending = "/" + plain.lowercased()
    // The folders that lead to a container are in no listing.
    let roots = items.filter(\.path.isEmpty).flatMap(\.fullPath.lineage).map { (full: $0, inner: String?.none) }
    let known = items.map { (full: $0.fullPath, inner: Optional($0.path)) } + roots
    let tests: [(_ full: String, _ inner: String?) -> Bool] = [
      { full, _ in full == plain },
      { _, inner in inner == plain },
      { full, _ in full == onHost },
      { full, inner in isMasked && (pattern.isWhole(full) || inner.map(pattern.isWhole) == true) },
      { full, _ in full.hasSuffix("/" + plain) },
      { full, _ in ("/" + full.lowercased()).hasSuffix(ending) },
      // A report leaves out the user and the password of a URL in a name.
      { full, _ in pattern.isWhole(full.withoutURLSecrets) || pattern.isWhole(full.printable) },
    ]
    let matches = tests.lazy.map { test in known.filter { test($0.full, $0.inner) } }.first { !$0.isEmpty }
    paths = matches?.map(\.full).withoutRepeats.sorted() ?? []
    guard !paths.isEmpty else {
      let near = Self.nearest(to: onHost ?? plain, in: known.map(\.full).withoutRepeats)
      let hint = near.isEmpty ? "'atrest ls' lists its files" : "did you mean \(near.asChoices)?"
      throw AuditError("\(input) has no file \(typed); \(hint)")
    }
    guard paths.count == 1 || isMasked else { throw Self.ambiguity(of: typed, among: paths) }
  }

  static func ambiguity(of typed: String, among paths: [String]) -> AuditError {
    AuditError("\(paths.count.counting("path")) match \(typed); name one of \(paths.asChoices)")
  }

  /// Whether a path is one of those chosen, or lies in one.
  var covers: (String) -> Bool {
    let chosen = Set(paths)
    return { $0.lineage.contains(where: chosen.contains) }
  }

  private static func nearest(to path: String, in known: [String]) -> [String] {
    let name = String(path.lastPathPart.prefix(256))
    let names = known.map(\.lastPathPart).filter { !$0.isEmpty && $0.utf8.count <= 256 }.withoutRepeats
    let alike = names.filter { abs($0.count - name.count) <= 8 || $0.contains(name) }
    return name.nearest(in: Array(alike.prefix(20_000))).flatMap { near in known.filter { $0.lastPathPart == near } }
  }
}
