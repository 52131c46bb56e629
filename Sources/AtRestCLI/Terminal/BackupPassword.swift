import AtRestInput
import AtRestKit
import Foundation

/// Where the password of an encrypted backup comes from. It is never an argument, which other users could see.
enum BackupPassword {
  static let variable = "ATREST_BACKUP_PASSWORD"

  static func given(inFile path: String?) throws -> String? {
    guard let path else { return ProcessInfo.processInfo.environment[variable].flatMap { $0.isEmpty ? nil : $0 } }
    let file = try UserFile(path: path).text()
    // Spaces may be part of a password, so only the line's end is dropped.
    let lines = file.nonBlankLines
    guard lines.count == 1 else {
      throw AuditError("\(file.name): a password file must have one line, and this has \(lines.count)")
    }
    return lines[0].text
  }

  /// Asks on the terminal without echo. Nil if there is none.
  static func ask() -> String? {
    var settings = termios()
    guard tcgetattr(STDIN_FILENO, &settings) == 0 else { return nil }
    let restore = { [settings] in
      var settings = settings
      tcsetattr(STDIN_FILENO, TCSANOW, &settings)
      Console.note("\n")
    }
    return Interruption.undoing(restore) {
      defer { restore() }
      settings.c_lflag &= ~tcflag_t(ECHO)
      tcsetattr(STDIN_FILENO, TCSANOW, &settings)
      Console.note("Password of the encrypted backup: ")
      return readLine()
    }
  }
}
