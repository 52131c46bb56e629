import AtRestModel
import AtRestSupport

extension Finding {
  /// A shell command that shows the value in its place. What is masked in the finding is masked in it too.
  ///
  /// A report does not know the file of seeds or keys that opened an encrypted value. The command takes that from the
  /// variable `SEEDS` or `KEYS`, and the shell asks for it if it is not set.
  /// It is empty for a transient value, of which nothing is left to show.
  public var showCommand: String {
    guard !concerns.contains(.transient) else { return "" }
    var words = [input.asOperand]
    words.reserveCapacity(8)
    if let fileToShow { words.append(fileToShow.asOperand) }
    words += showOptions
    if let keyEvidence, keyEvidence != input { words += ["--evidence", keyEvidence.asOperand] }
    var command = "atrest show"
    command.reserveCapacity(128)
    for word in words.map(\.shellQuoted) + testersFile {
      command += " "
      command += word
    }
    return command
  }

  private var testersFile: [String] {
    if concerns.contains(.keyFromPIN) || concerns.contains(.keyFromPassword) || rule == Rule.keyFromPIN.id {
      return ["--seeds", #""${SEEDS:?set it to your seeds file}""#]
    }
    // Release 0.1.0 did not say where a key came from.
    return concerns.hasGivenKey && fingerprintVersion > 1 ? ["--key-file", #""${KEYS:?set it to your key file}""#] : []
  }

  /// The file that `storedIn.offset` counts in, which may be a sidecar. Nil if that is the input.
  private var fileToShow: String? {
    let name = path.lastPathPart
    let sidecar = storedIn.flatMap { $0.offset != nil && $0.file.hasPrefix(name) ? $0.file.dropFirst(name.count) : nil }
    let file = path + (sidecar ?? "")
    if containerKind == .file && containerRoot.isEmpty && file == path && input.hasSuffix(path) { return nil }
    guard !containerRoot.isEmpty else { return file }
    return path == "." ? containerRoot : "\(containerRoot)/\(file)"
  }

  private var showOptions: [String] {
    guard rule != Rule.snapshot.id else { return ["--png", "snapshot.png"] }
    let place = location.hasPrefix("--") ? ["--at=\(location)"] : ["--at", location]
    // It tells apart the places that masking has made alike, and finds the value in a long line.
    let offset = storedIn?.offset.map { ["--offset", String($0)] } ?? []
    let needsOCR = location.withBytes { $0.has(anyOf: ["text in picture"]) } && !concerns.contains(.snapshot)
    let within = offsetInValue.map { ["--within", String($0)] } ?? []
    return place + offset + within + (needsOCR ? ["--ocr"] : [])
  }
}

extension String {
  /// A control character would not survive printing and pasting, so it is masked.
  fileprivate var shellQuoted: String {
    if utf8.allSatisfy(\.isPrintable) { return shellWord }
    let scalars = unicodeScalars.map { scalar in
      switch scalar.properties.generalCategory {
      case .control, .format, .lineSeparator, .paragraphSeparator: "…"
      default: String(scalar)
      }
    }
    return scalars.joined().shellWord
  }
}
