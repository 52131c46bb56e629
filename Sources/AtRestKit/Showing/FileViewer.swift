import AtRestModel
import AtRestPictures
import AtRestReading
import AtRestReports
import AtRestSources
import AtRestSupport

/// Decodes a file or a folder of an input for a person to read.
package final class FileViewer {
  /// The file that a value is in.
  package struct Source: Hashable {
    package let container: String
    /// From the container's root.
    package let path: String
    /// From the input's root.
    package let fullPath: String
  }

  /// A location, with the offset that a report gives for it in its file.
  package struct Place {
    let location: String
    let offset: Int?
    /// The byte of the value to look at.
    package var within: Int?

    /// Nil if it would name nothing.
    package init?(location: String?, offset: Int?) {
      guard let location = location ?? offset.map({ "offset \($0)" }) else { return nil }
      self.location = location
      self.offset = offset
    }
  }

  /// Whether the path names a folder, or several files.
  package let showsSeveral: Bool
  private let audit: Audit
  private let onlyLive: Bool
  /// As it was given, for messages.
  private let name: String
  /// What the path names.
  private let named: [ViewedFile]
  /// The same, with all that is in the folders among it.
  private let all: [ViewedFile]
  private var listingProblems: [(path: String, error: ReadError)] = []

  /// `path` may be masked as in a report. Without one, it is the whole input.
  package init(_ audit: Audit, path: String?, onlyLive: Bool = false) throws {
    self.audit = audit
    self.onlyLive = onlyLive
    let input = audit.inputs[0]
    name = path ?? input
    let targets = try AuditScope(audit).targets(in: input)
    let own = targets.filter { $0.inputName == input || !audit.evidence.contains($0.inputName) }
    let listings = own.map { (target: $0, listing: $0.container.list()) }
    let items = listings.flatMap { InputItem.all(in: $0.target, listing: $0.listing, input: input) }
    let choice = try PathChoice(path ?? Self.onlyFile(in: own) ?? ".", among: items, input: input)
    let (chosen, covers, context) = (Set(choice.paths), choice.covers, audit.readContext())
    // An archive's own headers are shown only by name, and a sidecar is read with its store.
    let wanted = items.filter { item in
      chosen.contains(item.fullPath)
        || (covers(item.fullPath) && item.target.container.kind != .remainder && !item.isSidecar)
    }
    let keys = ViewedKeys(among: targets, audit: audit, isForOneStore: wanted.count == 1)
    all = wanted.sorted { $0.fullPath < $1.fullPath }.map { ViewedFile($0, keys: keys, context: context) }
    // What is masked seldom holds a slash, so the paths with the fewest are the likeliest.
    named = all.filter { chosen.contains($0.item.fullPath) }.sorted {
      $0.item.fullPath.pathParts.count < $1.item.fullPath.pathParts.count
    }
    let isFile = named.contains { $0.item.store != nil || $0.item.target.container.kind == .keychain }
    showsSeveral = chosen.count > 1 || (!isFile && all.count > named.count)
    for (target, listing) in listings {
      let paths = listing.problems.map { (target.container.root.appendingPath($0.path.withoutDots), $0.error) }
      listingProblems += paths.filter { covers($0.0) }
    }
  }

  /// What could not be read or decoded so far.
  package var problems: [FileProblem] {
    func shown(_ path: String) -> String { path.isEmpty ? name : path }
    return listingProblems.map { FileProblem($0.error, in: shown($0.path)) }
      + all.flatMap { file in file.problems.map { FileProblem($0.error, at: $0.trail, in: shown(file.item.fullPath)) } }
  }

  /// Calls `starting` for each file, and `receive` for each of its values. With a place, only for those at or beneath it.
  package func forEachValue(
    at place: Place?, starting: @escaping (Source) -> Void, receive: @escaping (ShownValue) -> Void
  ) throws {
    var last: Source?
    func enter(_ file: ViewedFile) {
      let item = file.item
      let source = Source(container: item.target.container.id, path: item.path, fullPath: item.fullPath)
      if source != last { starting(source) }
      last = source
    }
    func picker(for file: ViewedFile, leading: [OwnedStep]) -> LeafPicker {
      LeafPicker(leading: leading) { [onlyLive] leaf in
        guard !(onlyLive && leaf.isDeleted) else { return }
        enter(file)
        receive(ShownValue(leaf))
      }
    }
    try onLargeStack {
      guard let place else {
        for file in all where !audit.cancellation.isCancelled {
          if file.item.store != nil { enter(file) }
          file.walk { picker(for: file, leading: $0) }
        }
        guard last != nil || !problems.isEmpty || onlyLive else { throw AuditError("\(name) holds nothing to show") }
        return
      }
      let (search, best) = try find(place)
      for file in best.files where !best.isPinned {
        search.walk(file) { visitor, leading in
          let picker = picker(for: file, leading: leading)
          visitor.onLeaf = { if $2.map(search.isMeant) == true { picker.leaf($0, at: $1) } }
        }
      }
      guard last == nil else { return }
      for (path, value) in PlaceView(search, best: best, showsInternals: true).values {
        enter(best.files.first { $0.item.fullPath == path } ?? best.files[0])
        receive(value)
      }
    }
  }

  package func view(of place: Place, showsInternals: Bool) throws -> PlaceView {
    try onLargeStack {
      let (search, best) = try find(place)
      return PlaceView(search, best: best, showsInternals: showsInternals)
    }
  }

  /// Lends the bytes of the value at a place, or else of the file, a piece at a time.
  package func forEachRawPiece(at place: Place?, _ body: (Bytes) throws -> Void) throws {
    let entry = try entry(at: place)
    do { try entry.forEachPiece(body) } catch let error as ReadError { throw AuditError("\(name): \(error)") }
  }

  /// A snapshot or another picture as a PNG, with the flaws that may have cost some of its pixels.
  package func png(at place: Place?) throws -> (bytes: [UInt8], flaws: [String]) {
    let entry = try entry(at: place)
    var flaws: [String] = []
    do {
      return (try entry.picture { flaws.append("\(name): \($0)") }.png(), flaws)
    } catch {
      throw AuditError("\(name): \(error)")
    }
  }

  /// The name of an input that is one file or one keychain dump.
  private static func onlyFile(in targets: [AuditTarget]) -> String? {
    let containers = targets.map(\.container).filter { $0.kind != .remainder }
    let names = Set(containers.map { $0.kind == .file ? $0.id : $0.keychain?.path })
    return names.count == 1 ? names.first ?? nil : nil
  }

  private func entry(at place: Place?) throws -> Entry {
    guard let place, !place.location.isEmpty else { return try onlyEntry() }
    return try onLargeStack {
      let (search, best) = try find(place)
      let bytes = try RawValue.bytes(at: search, best: best, limit: audit.limits.bufferBytes, in: name)
      return Entry(path: name, bytes: bytes)
    }
  }

  private func onlyEntry() throws -> Entry {
    let entries = named.compactMap(\.item.entry)
    guard entries.count <= 1 else { throw PathChoice.ambiguity(of: name, among: named.map(\.item.fullPath)) }
    guard let entry = entries.first else {
      let isKeychain = named.contains { !$0.item.keychainItems.isEmpty }
      throw AuditError(
        isKeychain ? "\(name) holds keychain items; name a value in one" : "\(name) is not one file; name one")
    }
    return entry
  }

  /// A folder has a name and attributes of its own, which come before what is in it.
  private func find(_ place: Place) throws -> (PlaceSearch, PlaceSearch.Best) {
    for files in all.count > named.count ? [named, all] : [named] {
      let search = PlaceSearch(place, onlyLive: onlyLive)
      search.search(files)
      if let best = search.best { return (search, best) }
    }
    var near = NearPlaces(to: place.location)
    for file in all.prefix(200) {
      file.walk { LeafPicker(leading: $0) { [onlyLive] in if !(onlyLive && $0.isDeleted) { near.add($0.trail) } } }
    }
    let hint = near.best.isEmpty ? "" : "; near it: \(near.best.asChoices)"
    throw AuditError("\(name) has nothing\(onlyLive ? " live" : "") at '\(place.location)'\(hint)")
  }

  /// One job. Without workers in the context, the parts of a large file are read in order.
  private func onLargeStack<Outcome>(_ body: () throws -> Outcome) throws -> Outcome {
    try WorkerPool.run(jobs: 1) { _ in try body() }
  }
}

extension Entry {
  func picture(report: (ReadError) -> Void = { _ in }) throws -> Picture {
    let buffer = try load()
    return try withExtendedLifetime(buffer) { try Picture(buffer.bytes, report: report) }
  }
}
