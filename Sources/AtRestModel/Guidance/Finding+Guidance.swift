extension Finding {
  /// The OWASP and CWE identifiers of the weaknesses that it is an instance of. MASWE numbers are of edition 1.0.
  public var references: [String] { weaknesses.flatMap(\.references).withoutRepeats }

  /// The main one for each weakness.
  package var mainReferences: [String] { weaknesses.compactMap(\.references.first) }

  private var weaknesses: [Weakness] {
    let own = Weakness.all.filter { $0.covers(self) }
    return own.isEmpty ? Array(Weakness.all.prefix(1)) : own
  }

  /// Who can read the value, in a sentence.
  public var readableBy: String {
    let isKeychain = concerns.contains(.keychain)
    let backups = isKeychain ? "anyone with an encrypted backup and its password" : "anyone with an unencrypted backup"
    let readers = [
      backup.status == .included ? backups : backup.status == .unknown ? "perhaps \(backups)" : nil,
      fileSharing == true ? "any paired computer" : nil,
      concerns.contains(.appGroup) ? "the other members of the app group" : nil,
      concerns.contains(.pasteboard) ? "any app that the user pastes into" : nil,
      thirdParty.map { "\($0), once it is sent" },
      "someone who can run code on the phone\(whenOnDevice)",
    ].compactMap { $0 }
    let list =
      readers.count == 1
      ? readers[0] : "\(readers.dropLast().joined(separator: ", by ")), and by \(readers[readers.count - 1])"
    return "\(concerns.contains(.encryptedStore) ? "With the store's key, readable" : "Readable") by \(list)."
  }

  private var whenOnDevice: String {
    let known = protection.class != .unknown
    let time: String? =
      switch known ? protection.class : protection.expected ?? .unknown {
      case .unprotected: "even before it is first unlocked"
      case .completeUntilFirstUserAuthentication: "even while it is locked, once it has been unlocked since starting"
      case .completeUnlessOpen: "while it is unlocked or the file is open"
      case .complete: "while it is unlocked"
      case .unknown: nil
      }
    return time.map { known ? ", \($0)" : ", probably \($0)" } ?? ""
  }

  /// A shell command that shows the value again.
  public var showCommand: String {
    let file = containerRoot.isEmpty ? path : "\(containerRoot)/\(path)"
    let words = concerns.contains(.fileName) ? ["ls", input] : ["show", input, file]
    let options = concerns.contains(.snapshot) ? ["--png", "snapshot.png"] : []
    return (["atrest"] + words.map { $0.hasPrefix("-") ? "./\($0)" : $0 } + options).map(\.shellQuoted).joined(
      separator: " ")
  }
}

extension String {
  fileprivate var shellQuoted: String {
    let isPlain = !isEmpty && allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "/._-@+,:".contains($0)) }
    return isPlain ? self : "'" + unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined() + "'"
  }
}
