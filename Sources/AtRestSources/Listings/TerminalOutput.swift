import AtRestSupport

/// Text as a terminal received it, with the sequences that colour it and move the cursor.
enum TerminalOutput {
  private static let bell: UInt8 = 0x07
  private static let backspace: UInt8 = 0x08
  private static let escape: UInt8 = 0x1B

  static func plainText(of bytes: [UInt8]) -> [UInt8] {
    bytes.withBytes(TerminalCapture.narrowed).withBytes(withoutSequences)
  }

  private static func withoutSequences(_ bytes: Bytes) -> [UInt8] {
    var (screen, index) = (Screen(), 0)
    while index < bytes.count {
      switch bytes[index] {
      case escape:
        let last = lastIndex(ofSequenceAt: index, in: bytes)
        screen.obey(bytes.slice(index + 1, last + 1).string)
        index = last
      case backspace: if screen.text.last?.isPrintable == true { screen.text.removeLast() }
      case bell: break
      // A recorded terminal doubles the carriage return of a program that writes its own.
      case "\r" where bytes[index + 1] == "\r": break
      default: screen.write(bytes[index])
      }
      index += 1
    }
    return screen.text
  }

  private static func lastIndex(ofSequenceAt start: Int, in bytes: Bytes) -> Int {
    // A window title runs to a bell, or to an escape sequence of its own.
    if bytes[start + 1] == "]" { return bytes.skip(from: start + 2) { $0 >= 0x20 } - 1 }
    let last =
      bytes[start + 1] == "["
      ? bytes.skip(from: start + 2) { (0x20..<0x40).contains($0) }
      : bytes.skip(from: start + 1) { (0x20..<0x30).contains($0) }
    return bytes[last].isPrintable ? last : last - 1
  }
}

/// Joins the rows of a long prompt. prompt_toolkit turns wrapping off while it draws one, and breaks the rows itself.
private struct Screen {
  var text: [UInt8] = []
  private var isDrawing = false
  /// Put back after the prompt, so that later lines keep their numbers.
  private var rowsJoined = 0
  private var isAtRowStart = false
  /// The last column is written after a carriage return, and left out if it holds a space.
  private var hasLastColumn = false
  private var followsReturn = false

  mutating func obey(_ sequence: String) {
    switch sequence {
    case "[?7l":
      (isDrawing, isAtRowStart, hasLastColumn, followsReturn) = (true, false, false, false)
    case "[?7h":
      text += [UInt8](repeating: 0x0A, count: rowsJoined)
      (isDrawing, rowsJoined) = (false, 0)
    case "[J" where isDrawing && rowsJoined == 0:
      // The prompt is drawn afresh over what was typed.
      text.removeSubrange((text.lastIndex(of: 0x0A).map { $0 + 1 } ?? 0)...)
    default: break
    }
  }

  mutating func write(_ byte: UInt8) {
    guard isDrawing else { return text.append(byte) }
    if byte == "\n" {
      rowsJoined += 1
      isAtRowStart = true
    } else if byte != "\r" {
      if isAtRowStart && !hasLastColumn { text.append(0x20) }
      hasLastColumn = followsReturn || (hasLastColumn && !isAtRowStart)
      isAtRowStart = false
      text.append(byte)
    }
    followsReturn = byte == "\r"
  }
}
