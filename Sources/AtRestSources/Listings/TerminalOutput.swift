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
    var (text, index) = ([UInt8](), 0)
    while index < bytes.count {
      switch bytes[index] {
      case escape: index = lastIndex(ofSequenceAt: index, in: bytes)
      case backspace: if text.last?.isPrintable == true { text.removeLast() }
      case bell: break
      // A recorded terminal doubles the carriage return of a program that writes its own.
      case "\r" where bytes[index + 1] == "\r": break
      default: text.append(bytes[index])
      }
      index += 1
    }
    return text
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
