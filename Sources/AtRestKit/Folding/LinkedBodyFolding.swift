import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSupport

/// WebKit keeps a large cached body under two names: `Records/…/<record>-blob` and a hard link in `Blobs`. A copy may
/// have made two files of them, so they are known by their content. Both are searched.
struct LinkedBodies {
  private struct Body: Hashable {
    /// The folder that holds `Records` and `Blobs`.
    let cache: String
    let hash: String
  }

  private struct Place: Hashable {
    let body: Body
    let rule: String
    let seed: String?
    let concerns: [Concern]
    let trail: Unmasked<[OwnedStep]>
  }

  private var originals: [InputText: Body] = [:]
  private var links: [InputText: Body] = [:]

  init(in searched: SearchedContainer) {
    let paths = searched.results.compactMap { $0.hits.sightings.isEmpty ? nil : $0.path }
    func body(at path: String, levelsBelowCache levels: Int) -> Body? {
      let cache = path.pathParts.dropLast(levels).joined(separator: "/")
      return (try? searched.listing.files[path]?.sha256()).map { Body(cache: cache, hash: $0) }
    }
    let linkPaths = paths.filter { $0.parentPath.lastPathPart == "Blobs" }
    guard !linkPaths.isEmpty else { return }
    for path in paths where path.hasSuffix("-blob") { originals[InputText(path)] = body(at: path, levelsBelowCache: 4) }
    guard !originals.isEmpty else { return }
    for path in linkPaths { links[InputText(path)] = body(at: path, levelsBelowCache: 2) }
  }

  /// A link's leak becomes another path of the same leak in the record's body. A baseline may know it by either.
  func folding(_ leaks: [Leak]) -> [Leak] {
    guard !links.isEmpty else { return leaks }
    var folded = leaks.filter { links[$0.path] == nil }
    var indexByPlace: [Place: Int] = [:]
    for (index, leak) in folded.enumerated() {
      if let place = place(of: leak, among: originals) { indexByPlace[place] = indexByPlace[place] ?? index }
    }
    for leak in leaks {
      guard let place = place(of: leak, among: links) else { continue }
      guard let index = indexByPlace[place] else {
        folded.append(leak)
        continue
      }
      folded[index].otherPaths.append(leak.path)
      folded[index].identity.former += leak.identity.former
    }
    return folded
  }

  private func place(of leak: Leak, among bodies: [InputText: Body]) -> Place? {
    bodies[leak.path].map {
      Place(body: $0, rule: leak.rule.id, seed: leak.seedName, concerns: leak.concerns, trail: leak.trail)
    }
  }
}
