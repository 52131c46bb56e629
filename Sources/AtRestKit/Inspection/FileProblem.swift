import AtRestModel
import AtRestReading
import AtRestSupport

/// Something that kept a file from being read in full, for a command that prints as it goes.
package struct FileProblem: Sendable {
  package let message: String
  /// Whether it was unreadable, missing or past a limit, rather than only not decoded.
  package let failsRun: Bool
}

extension FileProblem {
  init(_ error: ReadError, at trail: [OwnedStep] = [], in file: String) {
    message = "\(file) (\(error.reason.rawValue)): \(error)" + (trail.isEmpty ? "" : ", at \(trail.location)")
    failsRun = error.reason.failsRun
  }
}

extension AuditTarget {
  /// A file of this container, by way of its input. For a folder on this computer, the shell can open that.
  func fullPath(of path: String) -> String {
    let isInput = container.kind == .file || container.keychain.map { !$0.isAmongFiles && $0.dump != nil } ?? false
    let inner = container.root.appendingPath(path == "." ? "" : path)
    if isInput { return inputName }
    return inputName.hasSuffix("/") ? inputName + inner : inputName.appendingPath(inner)
  }
}
