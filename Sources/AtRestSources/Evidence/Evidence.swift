import AtRestInput
import AtRestModel
import AtRestReading
import AtRestSupport
import Synchronization

/// Something that knows what a copy has lost: a backup, a listing from the device, the app's bundle, a keychain dump.
package final class Evidence: Sendable {
  package let name: String
  /// The domains of a backup, a bundle, or keychain items.
  package let containers: [Container]
  /// The text of a keychain dump that is in none of its items, if broken ones are among it.
  package let remainder: Container?
  let records: [DeviceListing.Record]
  package let warnings: [String]
  private let hasMatched = Atomic(false)

  /// Recognises the kind from its content.
  package init(path: String, options: InputOptions) throws {
    name = path
    let input = try Input(path: path, options: options)
    if let error = input.errors.first { throw AuditError(error) }
    if input.containers.map(\.kind) == [.file] {
      // As an input, a file that holds only `[]`, or a dump far down, could be anything.
      let bytes = try UserFile(path: path).bytes
      if let dump = try KeychainDump(toolOutput: bytes, fileName: path) {
        containers = dump.containers(path: path.lastPathPart, root: "", origin: .copy)
        (records, warnings) = ([], dump.warnings(fileName: path))
        let text = Remainder { [Entry(path: KeychainDump.otherTextName, bytes: dump.otherText)] }
        remainder = dump.brokenItems.isEmpty ? nil : Container(remainder: text, paths: [])
      } else {
        remainder = nil
        (containers, records, warnings) = ([], try DeviceListing(bytes, fileName: path).records, [])
      }
      return
    }
    let useful = input.containers.filter { container in
      container.bundleFolder != nil || container.kind == .keychain
        || (container.origin == .backup && container.kind != .folder)
    }
    let listed = input.evidence.flatMap(\.records)
    guard !useful.isEmpty || !listed.isEmpty || !input.warnings.isEmpty else {
      throw AuditError("\(path): not a backup, a listing, a keychain dump, or an app's .app or .ipa")
    }
    (containers, records) = (useful, listed)
    let hasBrokenItems = useful.contains { $0.keychain?.problems.contains { $0.reason == .damaged } == true }
    remainder = hasBrokenItems ? input.remainder : nil
    // What a damaged backup lacks would count as left out of backups.
    let damage = input.containers.filter(\.standsForDamagedInput).flatMap { $0.list().problems }.prefix(1)
    warnings = input.warnings + damage.map { "\(path): \($0.error)" }
  }

  init(_ listing: DeviceListing, name: String) {
    self.name = name
    records = listing.records
    containers = []
    remainder = nil
    warnings = []
  }

  package func noteMatch() { hasMatched.store(true, ordering: .relaxed) }

  /// What to tell the tester if it has matched nothing.
  package var mismatch: String? {
    guard !hasMatched.load(ordering: .relaxed), !containers.isEmpty || !records.isEmpty else { return nil }
    let ids = containers.filter { $0.kind == .app || $0.kind == .bundle }.map(\.id) + records.compactMap(\.containerID)
    let subject = ids.withoutRepeats.prefix(3).joined(separator: ", ") + (Set(ids).count > 3 ? " and more" : "")
    let example = records.first { !$0.isFolder }.map { "; its paths are like \($0.path)" } ?? ""
    return "\(name): this evidence matches no file of the input" + (ids.isEmpty ? example : "; it is about \(subject)")
  }
}
