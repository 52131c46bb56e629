import AtRestSupport

/// Follows the commands in a capture of objection, whose tables do not say which folder they list.
struct ObjectionSession {
  /// objection starts in the app bundle. Only its depth matters, for a `cd ..` that follows.
  private static let bundleFolder = "/private/var/containers/Bundle/Application/UUID/App.app"
  /// `PATH_MAX` on iOS.
  private static let longestPath = 1024
  private static let narrowestTerminal = 80

  private(set) var bundleID: String?
  private var workingFolder: String?
  private var folderBeforeCommand: String?
  /// The command whose output is being read.
  private var command: [String] = []
  /// Whether the command goes on in a second line, as when a long one is copied from the screen.
  private(set) var isCommandWrapped = false
  private var followsLongPrompt = false

  mutating func read(_ line: Bytes) {
    let mayContinueCommand = followsLongPrompt
    followsLongPrompt = false
    if let prompt = ObjectionPrompt(line) {
      bundleID = prompt.bundleID
      followsLongPrompt = line.count >= Self.narrowestTerminal - 1
      start(prompt.words)
    } else if let words = ObjectionPrompt.scriptedWords(in: line) {
      start(words)
    } else if mayContinueCommand, command.first == "ls" {
      // Messages from hooks arrive at any time.
      isCommandWrapped = !line.isEmpty && !line.starts(with: "(agent)")
    } else if line.starts(with: "Current directory: /") {
      workingFolder = resolve(line.from(Bytes("Current directory: ").count).string)
    } else if command.first == "cd", line[0] == "/" {
      workingFolder = resolve(line.string)
    } else if command.first == "cd", line.starts(with: "Invalid path") {
      workingFolder = folderBeforeCommand
    } else if line.starts(with: "Runtime Mobile Exploration") || line.starts(with: "Agent injected") {
      (workingFolder, command) = (Self.bundleFolder, [])
    }
  }

  private mutating func start(_ words: [String]) {
    (command, folderBeforeCommand, isCommandWrapped) = (words, workingFolder, false)
    if command.first == "cd", command.count > 1 { workingFolder = resolve(command[1]) }
  }

  /// The absolute path of the folder that a table of these names lists, if it can be known.
  mutating func folder(ofTableWith names: [String]) -> String? {
    defer { command = [] }
    let argument = command.dropFirst().first
    // A capture that lacks the banner may start anywhere, so only what is in the folder shows it to be the bundle.
    if workingFolder == nil, argument == nil, names.contains("Info.plist"),
      names.contains("_CodeSignature") || names.contains("PkgInfo")
    {
      workingFolder = Self.bundleFolder
      return workingFolder
    }
    return command.first == "ls" ? resolve(argument ?? ".") : nil
  }

  private func resolve(_ path: String) -> String? {
    guard let base = path.utf8.first == 0x2F ? "" : workingFolder else { return nil }
    let resolved = "/" + DevicePath.resolved("\(base)/\(path)").joined(separator: "/")
    return resolved.utf8.count <= Self.longestPath ? resolved : nil
  }
}
