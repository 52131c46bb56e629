import AtRestKit

/// The man page, in roff, from the same declarations as `--help`.
enum ManPage {
  static func text(for commands: [Command]) -> [String] {
    let head = [
      ".TH ATREST 1 \"\" \"atrest \(atrestVersion)\"", ".SH NAME", "atrest \\- \(Help.tagline)", ".SH SYNOPSIS", ".nf",
    ]
    let synopsis = commands.map { escaped(Help.usage(of: $0)) }
    let description = [".fi", ".SH DESCRIPTION", escaped(Help.introduction), ".SH COMMANDS"]
    let codes = Help.exitCodes.flatMap { item(String($0.code), $0.meaning) }
    let environment =
      item(BackupPassword.variable, "The password of an encrypted backup.") + item("NO_COLOR", "Turns colour off.")
    let sections = [
      head, synopsis, description, commands.flatMap(section),
      [".SH EXIT STATUS", "Unless a command lists its own, the first that applies:"], codes,
      [".SH ENVIRONMENT"], environment,
      [".SH SEE ALSO", "The full manual is in share/doc/atrest, where atrest is installed."],
    ]
    return Array(sections.joined())
  }

  private static func section(for command: Command) -> [String] {
    [".SS \(command.name)", escaped("\(command.summary). \(command.discussion)")]
      + command.options.flatMap { item($0.synopsis, $0.helpWithChoices) }
      + command.exitCodes.flatMap { item("Exit status \($0.code)", $0.meaning) }
      + command.examples.flatMap { [".PP", escaped("\($0.purpose):"), ".IP", ".nf", escaped($0.command), ".fi"] }
  }

  private static func item(_ label: String, _ text: String) -> [String] {
    [".TP", "\\fB\(escaped(label))\\fR", escaped(text)]
  }

  /// The leading `\&` keeps a line that starts with a dot from being a request.
  private static func escaped(_ text: String) -> String {
    "\\&" + text.replacing("\\", with: "\\e").replacing("-", with: "\\-").replacing("'", with: "\\(aq")
  }
}
