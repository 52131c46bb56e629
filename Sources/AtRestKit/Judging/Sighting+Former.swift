import AtRestModel
import AtRestReading
import AtRestSources
import AtRestSupport

/// How release 0.1.0 saw a sighting, which is what the fingerprints in its baselines hold.
extension Sighting {
  /// The formats of steps that its readers did not take.
  private static let laterSteps: Set = [
    "cookie", "bson", "multipart", "sembast", "fts", "LZ4 frame", "Mozilla LZ4", "cache-storage",
  ]

  /// A match across live cells, which it called deleted.
  var isLiveSpan: Bool { trail.contains { $0.format == "live-span" } }

  /// The rules that it may have reported the value under.
  var formerRules: [String] {
    let own = detector?.id ?? rule.id
    // These were known only by a telling name.
    if trail.contains(where: { $0.format == "DER" }) { return [own, "secret"] }
    if own == Detector.passwordHashID { return [own, "password", "secret", "token"] }
    if detector?.kind == .cookie { return [own, "token", "uuid-token", "secret"] }
    let isNewKindOfJWT = detector?.check == .jwt && stored?.match.contains(".eyJ") == false
    return isNewKindOfJWT ? [own, "token", "authorization-header"] : [own]
  }

  /// The trails at which it may have reported the value as live.
  func formerTrails(in container: Container) -> [[OwnedStep]] {
    if container.kind == .keychain && container.former != nil { return trailsInDumpAsFile }
    let known = trail.filter { !Self.laterSteps.contains($0.format) }.map(\.withFormerName)
    guard let later = firstLaterStep else { return isDeleted ? [] : [known] }
    // From there on it saw raw bytes or only the text in them, and took all of that for live.
    return [known, Array(known[..<later])]
  }

  private var firstLaterStep: Int? {
    trail.indices.first { index in
      let isEmbeddedZstd = trail[index].format == "zstd" && index > 0 && trail[index - 1].format == "binary"
      return isEmbeddedZstd || Self.laterSteps.contains(trail[index].format)
    }
  }

  /// It read a keychain dump inside a folder as text, or as JSON with each item's data in two spellings.
  private var trailsInDumpAsFile: [[OwnedStep]] {
    let field = Array(trail.dropFirst())
    return [[], field, [OwnedStep(format: "json", role: .key, name: "dataHex")] + field.dropFirst()]
  }
}

extension OwnedStep {
  /// It took the UTF-16 name of an IndexedDB database for UTF-8.
  fileprivate var withFormerName: OwnedStep {
    guard format == "webkit-utf16" else { return self }
    var step = self
    step.name = String(decoding: ForeignEncoding.utf16LittleEndian.encode(name) ?? [], as: UTF8.self)
    return step
  }
}
