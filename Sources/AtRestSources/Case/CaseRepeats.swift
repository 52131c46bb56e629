import AtRestReading
import AtRestSupport

/// What a case's manifest and listing only repeat. A seed in a file's name would otherwise be reported twice, and a
/// short one would turn up in a hash by chance.
struct CaseRepeats {
  private static let quote: UInt8 = 0x22

  private let pathsAndHashes: Set<String>
  private let innerPaths: Set<String>

  /// `files` are those that the case holds just as the manifest has them.
  init(files: [CaseManifest.File], containers: [Container]) {
    pathsAndHashes = Set(files.flatMap { [$0.path, $0.sha256] })
    let listings = containers.filter { $0.root.lineage.contains(CaseLayout.containers) }.map { $0.list() }
    innerPaths = Set(listings.flatMap { $0.files.entries.map(\.path) + $0.otherPaths })
  }

  /// JSON text with those parts of its strings taken out.
  func removed(from text: [UInt8]) -> [UInt8] {
    let pieces = text.split(separator: Self.quote, omittingEmptySubsequences: false).map { piece in
      let string = String(decoding: piece, as: UTF8.self)
      if pathsAndHashes.contains(string) { return piece.prefix(0) }
      guard let inner = DevicePath(absolute: string)?.inner, innerPaths.contains(inner),
        piece.suffix(inner.utf8.count).elementsEqual(inner.utf8)
      else { return piece }
      return piece.dropLast(inner.utf8.count)
    }
    return Array(pieces.joined(separator: [Self.quote]))
  }
}
