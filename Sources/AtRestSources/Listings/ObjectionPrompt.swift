import AtRestSupport

/// A line such as `com.example.app on (iPhone: 17.4) [usb] # ls "Library/Application Support"`.
struct ObjectionPrompt {
  /// Nil where objection shortened it, or shows a name or a process number instead.
  let bundleID: String?
  /// The command and its arguments.
  let words: [String]

  init?(_ line: Bytes) {
    // A recorded terminal holds every redrawing of the line, and the last one counts.
    var (start, found) = (0, (name: Bytes, command: Bytes)?.none)
    while let device = line.firstIndex(of: Bytes(" on ("), from: start),
      let end = line.firstIndex(of: Bytes("] #"), from: device)
    {
      found = (start == 0 ? line.upTo(device) : found?.name ?? .empty, line.from(end + 3))
      start = end + 3
    }
    guard let found else { return nil }
    let names = Self.words(in: found.name).filter { $0 != "(run)" && $0 != "(pause)" }
    bundleID = names.count == 1 ? names.first { $0.contains(".") && !$0.hasPrefix(".") && !$0.hasPrefix("…") } : nil
    words = Self.words(in: found.command)
  }

  /// The words of a command that a script or the command line gave, from the line that announces it.
  static func scriptedWords(in line: Bytes) -> [String]? {
    let frames = [("Running command... `", "`"), ("Running: '", "':")]
    let text = line.string
    guard let (opening, closing) = frames.first(where: { text.hasPrefix($0) && text.hasSuffix($1) }) else { return nil }
    return String(text.dropFirst(opening.count).dropLast(closing.count)).withBytes(words)
  }

  /// Splits as a shell does, with quotes and backslashes.
  private static func words(in text: Bytes) -> [String] {
    var (words, quote, isEscaped) = ([[UInt8]()], UInt8?.none, false)
    for byte in text {
      if isEscaped {
        words[words.count - 1].append(byte)
        isEscaped = false
      } else if byte == "\\" && quote != UInt8(ascii: "'") {
        isEscaped = true
      } else if byte == quote {
        quote = nil
      } else if quote == nil && (byte == "\"" || byte == "'") {
        quote = byte
      } else if quote == nil && byte.isWhitespace {
        words.append([])
      } else {
        words[words.count - 1].append(byte)
      }
    }
    return words.filter { !$0.isEmpty }.map { String(decoding: $0, as: UTF8.self) }
  }
}
