import AtRestReading
import AtRestSupport
import Foundation

/// Reads the text in a picture with tesseract.
struct TextRecognizer {
  /// A line shorter than this did not fill its width, so it was not wrapped.
  private static let shortestWrappedLine = 12

  var program = Program.tesseract

  /// Reads a page as it stands. If its text lies on its side, as in a landscape snapshot, it is also turned both ways,
  /// since only reading it shows which way is up.
  func read(_ page: Page, with sink: ValueSink) throws {
    let upright = page.withoutBackground()
    try read(upright, note: "", with: sink)
    guard upright.hasSidewaysText else { return }
    for turn in Page.Turn.allCases {
      try read(page.turned(turn).withoutBackground(), note: turn == .left ? "turned left" : "turned right", with: sink)
    }
  }

  /// Hands over each line of a page, and then all of them as one if a value may run on from one to the next.
  private func read(_ page: Page, note: StaticString, with sink: ValueSink) throws {
    // Mode 11 finds scattered labels, where the default expects the columns of a document.
    let arguments = ["stdin", "stdout", "--psm", "11", "--dpi", "300"]
    let (status, output) = try page.pgmFile.withBytes { try program.run(arguments, input: $0, for: sink) }
    guard status == 0 else {
      throw ReadError(.unsupported, "\(program.name) failed with status \(status) (is its English data installed?)")
    }
    // tesseract often sees a space after the at sign of an address.
    let lines = withExtendedLifetime(output) { output.bytes.string }
      .replacingOccurrences(of: "(?<=\\S)@ ", with: "@", options: .regularExpression)
      .split(whereSeparator: \.isNewline)
    try sink.at(.part("ocr", Bytes("text in picture"), note: Bytes(note))) {
      for (index, line) in lines.enumerated() {
        try sink.at(.position("ocr", "line", index + 1)) {
          try String(line).withBytes { try sink.visit(Value($0, .ocr)) }
        }
      }
      try Self.unwrapped(lines)?.withBytes { try sink.visit(Value($0, .ocr)) }
    }
  }

  /// The lines as one, or nil if none can have been wrapped.
  static func unwrapped(_ lines: [Substring]) -> String? {
    guard let last = lines.last, lines.dropLast().contains(where: { $0.count >= shortestWrappedLine }) else {
      return nil
    }
    return lines.dropLast().map { line in
      // Text wraps at a space, which is lost, unless it has a hyphen or a word as long as the line.
      let endsWithinWord = line.hasSuffix("-") || (line.count >= shortestWrappedLine && !line.contains(" "))
      return endsWithinWord ? String(line) : line + " "
    }.joined() + last
  }
}
