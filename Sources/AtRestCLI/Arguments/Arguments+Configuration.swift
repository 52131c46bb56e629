import AtRestKit
import AtRestSupport
import Foundation

extension Option {
  static let defaultConfigPath = ".atrest.json"
  static let config = Option(
    "config", "FILE", help: "Accepted findings, excluded paths and default options; \(defaultConfigPath) if it exists")
  static let noConfig = Option("no-config", help: "Ignore \(defaultConfigPath)")
}

extension Arguments {
  /// A file in a repository must not be able to put values into a report unasked.
  private static let notConfigurable = ["config", "no-config", "reveal"]

  /// Reads the config file, and takes its defaults for the options that were not given.
  mutating func applyConfiguration(for command: Command) throws {
    guard command.options.contains(where: { $0.name == Option.config.name }) else { return }
    let hasDefault = !has(.noConfig) && FileManager.default.fileExists(atPath: Option.defaultConfigPath)
    guard let path = self[.config] ?? (hasDefault ? Option.defaultConfigPath : nil) else { return }
    let configuration = try Configuration(contentsOfFile: path)
    self.configuration = configuration
    let known = Command.scan.options.filter { !Self.notConfigurable.contains($0.name) }
    // A format or an output on the command line replaces both, since they go in pairs.
    let isOutputGiven = command.options.contains { ["format", "output"].contains($0.name) && has($0) }
    for setting in configuration.defaults {
      let name = String(setting.name.drop { $0 == "-" })
      guard known.contains(where: { $0.name == name }) else {
        let hint = name.nearest(in: known.map(\.name)).first.map { "; did you mean \"\($0)\"?" } ?? ""
        throw AuditError("\(setting.place): \"\(name)\" is no option that a config file can set\(hint)")
      }
      guard let option = command.options.first(where: { $0.name == name }), !has(option),
        !(isOutputGiven && ["format", "output"].contains(name))
      else { continue }
      do {
        for value in setting.values {
          try add(default: value, for: option, folder: (path as NSString).deletingLastPathComponent)
        }
      } catch {
        throw AuditError("\(setting.place): \(error)")
      }
    }
  }

  private mutating func add(default value: String, for option: Option, folder: String) throws {
    guard option.valueName != nil else {
      guard let isOn = Bool(value.lowercased()) else { throw AuditError("\(option.flag) is true or false") }
      if isOn { try add("", for: option) }
      return
    }
    let isRelativePath = option.takesPath && !value.hasPrefix("/") && value != "-" && !folder.isEmpty
    try add(isRelativePath ? "\(folder)/\(value)" : value, for: option)
  }
}
