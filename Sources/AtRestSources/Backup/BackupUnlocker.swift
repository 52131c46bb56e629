import AtRestReading
import Foundation

/// Opens encrypted backups with the user's password. It asks at most once, and derives each key once.
package final class BackupUnlocker: @unchecked Sendable {
  private let lock = NSLock()
  private var password: String?
  private var prompt: (@Sendable () -> String?)?
  private var unlocked: [Keybag: ClassKeys?] = [:]
  private let onDeriving: (@Sendable (_ isDeriving: Bool) -> Void)?

  package init(
    password: String? = nil, prompt: (@Sendable () -> String?)? = nil,
    onDeriving: (@Sendable (Bool) -> Void)? = nil
  ) {
    self.password = password
    self.prompt = prompt
    self.onDeriving = onDeriving
  }

  var hasPassword: Bool { lock.withLock { password != nil } }

  func keys(of keybag: Keybag) throws -> ClassKeys {
    try lock.withLock {
      if password == nil { (password, prompt) = (prompt?(), nil) }
      guard let password, !password.isEmpty else {
        throw ReadError(
          .encrypted, "the backup is encrypted; give its password with --password-file or ATREST_BACKUP_PASSWORD")
      }
      if unlocked[keybag] == nil {
        onDeriving?(true)
        unlocked[keybag] = .some(keybag.unlock(with: password))
        onDeriving?(false)
      }
      guard let keys = unlocked[keybag] ?? nil else {
        let isPadded = password.first?.isWhitespace == true || password.last?.isWhitespace == true
        throw ReadError(
          .encrypted, "the backup's password is wrong" + (isPadded ? "; it starts or ends with a space" : ""))
      }
      return keys
    }
  }
}
