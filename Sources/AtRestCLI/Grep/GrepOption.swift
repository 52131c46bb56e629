import AtRestKit

/// The options of `atrest grep`, under grep's names.
enum GrepOption {
  static let pattern = Option("regexp", "PATTERN", short: "e", repeatable: true, help: "A pattern, or one of several")
  static let patternFile = Option("file", "FILE", short: "f", repeatable: true, help: "Patterns, one a line")
  static let fixed = Option("fixed-strings", short: "F", help: "Patterns are plain text")
  static let ignoreCase = Option("ignore-case", short: "i", help: "Ignore letter case, in any alphabet")
  static let word = Option("word-regexp", short: "w", help: "Match whole words only")
  static let line = Option("line-regexp", short: "x", help: "Match whole lines or values only")
  static let live = Option("live", help: "Leave out deleted data")
  static let withMatches = Option("files-with-matches", short: "l", help: "Print only the paths that match")
  static let withoutMatch = Option("files-without-match", short: "L", help: "Print only the files that do not match")
  static let count = Option("count", short: "c", help: "Print only how many lines each file would give")
  static let onlyMatching = Option("only-matching", short: "o", help: "Print each match alone, without its location")
  static let quiet = Option(
    "quiet", short: "q", aliases: ["--silent"], help: "Print nothing, and stop at the first match")
  static let maxCount = Option("max-count", "N", short: "m", help: "Print at most N lines for each file")
  static let withPath = Option("with-filename", short: "H", help: "Print the path even for a single file")
  static let withoutPath = Option("no-filename", short: "h", help: "Print no paths")
  static let noMessages = Option("no-messages", short: "s", help: "Do not say what could not be read or decoded")
  static let colour = Option(
    "color", "WHEN", aliases: ["--colour"], repeatable: true, choices: ["auto", "always", "never"], implied: "auto",
    help: "When to use colour")
  static let format = Option("format", "NAME", choices: Option.listFormat.choices, help: Option.listFormat.help)
  static let recursive = Option(
    "recursive", short: "r", aliases: ["-R", "--dereference-recursive"],
    help: "Search the current folder if no input is named. Folders are always searched, and links never followed")
  static let perl = Option(
    "perl-regexp", short: "P", aliases: ["-E", "--extended-regexp"], help: "Accepted; patterns are always PCRE2")
  private static let lineNumber = Option("line-number", short: "n", help: "Accepted; locations are always printed")
  private static let text = Option("text", short: "a", help: "Accepted; binary files are always searched")

  static let all =
    [pattern, patternFile, fixed, ignoreCase, word, line, live, .include, .excludeFiles]
    + [withMatches, withoutMatch, count, onlyMatching, quiet, maxCount, withPath, withoutPath, noMessages, colour]
    + [format, recursive, perl, lineNumber, text]

  static let refusals = [
    (["-v", "--invert-match"], "nearly every value would be printed; use 'atrest show' and pipe it to grep -v"),
    (
      ["-A", "-B", "-C", "--after-context", "--before-context", "--context"] + (0...9).map { "-\($0)" },
      "values have no lines around them; 'atrest show INPUT PATH --at LOCATION' shows what is beside one"
    ),
    (["-G", "--basic-regexp"], "patterns are in PCRE2's syntax"),
    (["-I", "-U", "--binary", "--binary-files"], "binary files are always searched; leave some out with --exclude"),
    (["-b", "--byte-offset"], "a decoded value has no offset in its file, so its location is printed"),
    (["-z", "-Z", "--null", "--null-data"], "use --format json for output that a program reads"),
  ]
}
