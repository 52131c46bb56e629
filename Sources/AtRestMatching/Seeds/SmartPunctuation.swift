import Foundation

/// What the iOS keyboard makes of typed quotes, dashes and dots, and the way back.
enum SmartPunctuation {
  private struct Quotes {
    let double: (open: String, close: String)
    let single: (open: String, close: String)
  }

  /// The keyboard's language decides, and one text has one style.
  private static let styles = [
    Quotes(double: ("\"", "\""), single: ("'", "'")),
    Quotes(double: ("“", "”"), single: ("‘", "’")),
    // A German keyboard's apostrophe is its closing quote, unless the word is corrected.
    Quotes(double: ("„", "“"), single: ("‚", "‘")),
    Quotes(double: ("„", "“"), single: ("‚", "’")),
    Quotes(double: ("„", "”"), single: ("‚", "’")),
    Quotes(double: ("”", "”"), single: ("’", "’")),
    Quotes(double: ("«", "»"), single: ("‘", "’")),
    Quotes(double: ("«\u{A0}", "\u{A0}»"), single: ("‘", "’")),
    Quotes(double: ("»", "«"), single: ("›", "’")),
  ]

  /// The value first, and then its other spellings: a few as a rule, and never more than 73 in all.
  static func spellings(of value: String) -> [String] {
    let typed = typed(value)
    let isPunctuated = typed.contains { $0 == "\"" || $0 == "'" } || typed.contains("--") || typed.contains("...")
    guard isPunctuated else { return [value] }
    var spellings = [value]
    // Whoever sees a long dash may type one hyphen for it.
    let dashes = ["--", "—", "–"] + (value.contains { $0 == "—" || $0 == "–" } ? ["-"] : [])
    for style in styles {
      let quoted = quoting(typed, in: style)
      for dash in dashes {
        for dots in ["...", "…"] {
          let spelling = quoted.replacing("--", with: dash).replacing("...", with: dots)
          if !spellings.contains(spelling) { spellings.append(spelling) }
        }
      }
    }
    return spellings
  }

  /// The keys that give the text.
  private static func typed(_ text: String) -> String {
    let unspaced = ["\u{A0}", "\u{202F}"].reduce(text) { text, space in
      text.replacing("«" + space, with: "«").replacing(space + "»", with: "»")
    }
    return unspaced.map { character in
      switch character {
      case "“", "”", "„", "«", "»": "\""
      case "‘", "’", "‚", "‹", "›": "'"
      case "—", "–": "--"
      case "…": "..."
      default: String(character)
      }
    }.joined()
  }

  /// A quote opens where a word could start, and closes anywhere else.
  private static func quoting(_ typed: String, in style: Quotes) -> String {
    var result = ""
    var opens = true
    for character in typed {
      if character == "\"" || character == "'" {
        let marks = character == "'" ? style.single : style.double
        result += opens ? marks.open : marks.close
      } else {
        result.append(character)
        opens = character.isWhitespace || "([{".contains(character)
      }
    }
    return result
  }
}
