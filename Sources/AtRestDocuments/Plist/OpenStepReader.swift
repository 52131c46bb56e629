import AtRestModel
import AtRestReading
import AtRestSupport

/// An OpenStep property list, a `.strings` file, or Objective-C's description of a collection.
/// The format has no signature, so text is claimed only if all of it parses.
struct OpenStepReader: FormatReader {
  /// For any value that starts with a bracket, a quoted key, a comment or an empty line.
  static let values = OpenStepReader(isForFiles: false)
  /// For a whole file, which may start with a bare key.
  static let files = OpenStepReader(isForFiles: true)

  let format = Format("OpenStep property list", .text)
  private let isForFiles: Bool

  var signature: Signature { isForFiles ? .anyFile : .firstCharacter("{(\"/\r\n") }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    (isForFiles ? probe.bytes.looksLikeText : Self.hasMarkedStart(probe.bytes)) && OpenStepParser.accepts(probe)
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    try OpenStepParser.walk(bytes, with: sink)
  }

  private static func hasMarkedStart(_ text: Bytes) -> Bool {
    let start = text.skip(from: 0, while: { $0.isWhitespace })
    switch text[start] {
    case "{", "(", "\"": return true
    case "/": return text[start + 1] == "*" || text[start + 1] == "/"
    default: return false
    }
  }
}
