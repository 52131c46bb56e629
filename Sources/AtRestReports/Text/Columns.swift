// Text by the room that it takes in a terminal.

extension Character {
  /// East Asian scripts and emoji take two.
  fileprivate var columns: Int {
    guard let scalar = unicodeScalars.first, !scalar.isASCII else { return 1 }
    switch scalar.value {
    case 0x1100...0x115F, 0x2E80...0xA4CF, 0xAC00...0xD7A3, 0xF900...0xFAFF, 0xFE30...0xFE6F, 0xFF00...0xFF60,
      0x20000...0x3FFFD:
      return 2
    default:
      return scalar.properties.isEmojiPresentation ? 2 : 1
    }
  }
}

extension Sequence<Character> {
  fileprivate var columns: Int { reduce(0) { $0 + $1.columns } }

  fileprivate func leading(columns room: Int) -> [Character] {
    var used = 0
    return prefix { character in
      used += character.columns
      return used <= room
    }
  }
}

extension String {
  /// Most text is ASCII, which needs no look at each character.
  package var columns: Int { utf8.allSatisfy { $0 < 0x80 } ? utf8.count : self[...].columns }

  /// Broken at spaces, with `hanging` before each line but the first.
  package func wrapped(to width: Int, hanging: String = "") -> [String] {
    split(separator: " ", omittingEmptySubsequences: false).reduce(into: []) { lines, word in
      if let last = lines.last, last.columns + word.columns < width {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(lines.isEmpty ? String(word) : hanging + word)
      }
    }
  }

  /// Broken anywhere, so that no space is lost or added. Whole without a width.
  /// Each piece is made safe anew, since a break could bring a runner's command to a line's start.
  package func broken(every width: Int?) -> [String] {
    guard let width, utf8.count > width else { return [self] }
    var pieces: [String] = []
    var rest = self[...]
    repeat {
      let count = Swift.max(1, rest.leading(columns: width).count)
      pieces.append(String(rest.prefix(count)).printable)
      rest = rest.dropFirst(count)
    } while !rest.isEmpty
    return pieces
  }

  /// With `…` in place of its middle, if it is too long. The end of a place says most, so more of that is kept.
  package func elided(to width: Int) -> String {
    guard columns > width else { return self }
    let start = leading(columns: width * 2 / 5)
    return String(start + ["…"] + reversed().leading(columns: width - start.columns - 1).reversed())
  }

  package func padded(to width: Int) -> String { self + String(repeating: " ", count: Swift.max(0, width - columns)) }
}
