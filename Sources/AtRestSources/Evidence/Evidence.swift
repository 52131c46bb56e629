import AtRestFormats
import AtRestInput
import AtRestModel
import Synchronization

/// Something that knows what a copy has lost: a backup, a listing from the device, the app's bundle, a keychain dump.
package final class Evidence: Sendable {
  package let name: String
  /// The domains of a backup, a bundle, or keychain items.
  package let containers: [Container]
  let records: [DeviceListing.Record]
  private let hasMatched = Atomic(false)

  /// Recognises the kind from its content.
  package init(path: String, options: InputOptions) throws {
    name = path
    let input = try Input(path: path, options: options)
    if let error = input.errors.first { throw AuditError(error) }
    if input.containers.map(\.kind) == [.file] {
      (containers, records) = ([], try DeviceListing(UserFile(path: path).bytes, fileName: path).records)
      return
    }
    let useful = input.containers.filter { container in
      container.bundleFolder != nil || container.kind == .keychain
        || (container.origin == .backup && container.kind != .folder)
    }
    guard !useful.isEmpty else {
      throw AuditError("\(path): not a backup, a listing, a keychain dump, or an app's .app or .ipa")
    }
    (containers, records) = (useful, [])
  }

  package func noteMatch() { hasMatched.store(true, ordering: .relaxed) }

  /// What to tell the tester if it has matched nothing.
  package var mismatch: String? {
    guard !hasMatched.load(ordering: .relaxed) else { return nil }
    let ids = containers.filter { $0.kind == .app || $0.kind == .bundle }.map(\.id) + records.compactMap(\.containerID)
    let subject = ids.withoutRepeats.prefix(3).joined(separator: ", ") + (Set(ids).count > 3 ? " and more" : "")
    let example = records.first { !$0.isFolder }.map { "; its paths are like \($0.path)" } ?? ""
    return "\(name): this evidence matches no file of the input" + (ids.isEmpty ? example : "; it is about \(subject)")
  }
}
