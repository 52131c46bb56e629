/// How a piece of a printed line is set off, by its code for the terminal.
package enum Colour: String {
  case bold = "1"
  case dim = "2"
  case red = "31"
  case boldRed = "01;31"
  case green = "32"
  case yellow = "33"
  case magenta = "35"
  case cyan = "36"
  case plain = "0"

  /// The text must be safe for a terminal already.
  package func applied(to text: String, if isWanted: Bool) -> String {
    isWanted && self != .plain && !text.isEmpty ? "\u{1B}[\(rawValue)m\(text)\u{1B}[m" : text
  }
}
