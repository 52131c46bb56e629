import AtRestKit
import AtRestSupport
import Foundation

/// Standard output and standard error.
enum Console {
  static var usesColour: Bool {
    let environment = ProcessInfo.processInfo.environment
    return isTerminal(STDOUT_FILENO) && environment["NO_COLOR", default: ""].isEmpty
  }

  static func isTerminal(_ descriptor: Int32) -> Bool {
    isatty(descriptor) == 1 && ProcessInfo.processInfo.environment["TERM"] != "dumb"
  }

  static func write(_ text: String) throws {
    try text.withBytes { try writeAll($0, to: STDOUT_FILENO, named: "standard output") }
  }

  /// If standard error cannot be written, there is nowhere left to say so.
  static func note(_ text: String) {
    try? text.withBytes { try writeAll($0, to: STDERR_FILENO, named: "standard error") }
  }

  static func warn(_ message: String) { note("atrest: warning: \(message.printable)\n") }
  static func error(_ message: String) { note("atrest: \(message.printable)\n") }

  static func writeAll(_ bytes: Bytes, to descriptor: Int32, named name: String) throws {
    var rest = bytes
    while !rest.isEmpty {
      let count = Foundation.write(descriptor, rest.pointer, rest.count)
      guard count >= 0 || errno == EINTR else { throw AuditError.fromErrno("cannot write to \(name)") }
      rest = rest.from(count)
    }
  }
}

extension AuditError {
  static func fromErrno(_ action: String) -> AuditError {
    AuditError("\(action): \(String(cString: strerror(errno)).lowercased())")
  }
}
