import AtRestKit
import AtRestReading
import AtRestSupport
import Foundation

extension Option {
  static let defaultConfigPath = ".atrest.json"
  static let config = Option(
    "config", "FILE",
    help: "Accepted findings, excluded paths and default options; else \(defaultConfigPath), unless it is in an input")
  static let noConfig = Option("no-config", help: "Ignore \(defaultConfigPath)")
}

extension Arguments {
  /// A file in a repository must not be able to put values into a report unasked.
  private static let notConfigurable = ["config", "no-config", "reveal"]

  var looksForDefaultConfig: Bool {
    command.takes(.noConfig) && !has(.config) && !has(.noConfig)
  }

  /// Reads the config file, and takes its defaults for the options that were not given.
  mutating func applyConfiguration() throws {
    guard command.takes(.noConfig) else { return }
    if let path = self[.config] { return try applyConfiguration(at: path) }
    guard looksForDefaultConfig, FileManager.default.fileExists(atPath: Option.defaultConfigPath) else { return }
    if !isDefaultConfigInAnInput {
      let unconfigured = self
      try applyConfiguration(at: Option.defaultConfigPath)
      // It may have named an input that it lies in.
      guard isDefaultConfigInAnInput else { return }
      self = unconfigured
    }
    Console.warn(
      "\(Option.defaultConfigPath) lies in an input, so it is not obeyed. If it is yours, name it with "
        + Option.config.flag)
  }

  /// The folder counts as well as the file, which may be a symlink that leads out of it.
  private var isDefaultConfigInAnInput: Bool {
    let (folder, file) = (FilePlace("."), FilePlace(Option.defaultConfigPath))
    // `scan *` inside a container names its folders, and the app can have written the file beside them.
    let partsOfContainer = [FilePlace("Documents"), FilePlace("Library")]
    return pathsRead.lazy.filter(\.isInput).map { FilePlace($0.path) }.contains { input in
      folder.isWithin(input) || file.isWithin(input) || partsOfContainer.contains(where: input.isSame)
        || (folder.isInContainer && input.isWithin(folder))
    }
  }

  /// Goes on after an error, since seeds may follow it.
  private mutating func applyConfiguration(at path: String) throws {
    let configuration = try Configuration(contentsOfFile: path)
    self.configuration = configuration
    let hadInputLists = has(.inputs)
    // A format or an output on the command line replaces both, since they go in pairs.
    let paired = command.options.filter { ["format", "output"].contains($0.name) }
    let overridden = paired.contains(where: has) ? paired.map(\.name) : []
    var errors: [AuditError] = []
    for setting in configuration.defaults {
      do {
        guard let option = try option(for: setting), !has(option), !overridden.contains(option.name) else { continue }
        for value in setting.values {
          try add(default: value, for: option, from: path)
        }
      } catch {
        errors.append(AuditError("\(setting.place): \(error)"))
      }
    }
    if let error = errors.first { throw error }
    if !hadInputLists { listedInputs = try all(.inputs).flatMap(InputList.paths(in:)) }
  }

  /// Nil for an option of `scan` that this command lacks.
  private func option(for setting: Configuration.Default) throws -> Option? {
    let name = String(setting.name.drop { $0 == "-" })
    let known = Command.scan.options.map(\.name).filter { !Self.notConfigurable.contains($0) }
    guard known.contains(name) else {
      let hint = name.nearest(in: known).first.map { "; did you mean \"\($0)\"?" } ?? ""
      throw AuditError("\"\(name)\" is no option that a config file can set\(hint)")
    }
    return command.options.first { $0.name == name }
  }

  private mutating func add(default value: String, for option: Option, from configPath: String) throws {
    guard option.valueName != nil else {
      guard let isOn = Bool(value.lowercased()) else { throw AuditError("\(option.flag) is true or false") }
      if isOn { try add("", for: option) }
      return
    }
    let isRelativePath = option.takesPath && !value.hasPrefix("/") && value != "-" && configPath.contains("/")
    try add(isRelativePath ? "\(configPath.parentPath)/\(value)" : value, for: option)
  }
}
