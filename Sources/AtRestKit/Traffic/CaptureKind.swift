import AtRestReading
import AtRestSupport

/// What a file that was given as a capture is.
enum CaptureKind {
  case har, burp
  case other(Other)

  /// A kind that cannot be read: what it is, and what to do instead.
  struct Other {
    private static let export = "Export a HAR from your proxy or browser, or use Burp's \"Save items\"."

    static let json = Other(name: "JSON, but no HAR: it has no log with entries")
    static let xml = Other(name: "XML or HTML, but not the XML of Burp's \"Save items\"")
    static let issues = Other(name: "a report of Burp's scanner", advice: saveItems)
    fileprivate static let saveItems = "In Burp, select the requests in the HTTP history and choose \"Save items\"."

    let name: String
    var advice = export
  }

  init(start: Bytes, fileName: String) {
    let first = start[start.skip(from: 0, while: \.isWhitespace)]
    if let other = Self.binaryKind(start) {
      self = .other(other)
    } else if first == "{" {
      self = .har
    } else if first == "<" {
      self = .burp
    } else if first == "[" {
      self = .other(.json)
    } else {
      self = .other(Self.kind(byEndingOf: fileName) ?? Other(name: "neither a HAR nor Burp's XML"))
    }
  }

  private static let charles = Other(
    name: "a Charles session", advice: "In Charles, export the session as an HTTP Archive (.har).")

  private static func binaryKind(_ start: Bytes) -> Other? {
    let length = start.skip(from: 0, while: \.isDigit)
    if start.trimmed.isEmpty { return Other(name: "an empty file") }
    // Its flows are netstrings inside netstrings.
    if length > 0, start[length] == ":", start[length + 1].isDigit, start.has(anyOf: ["7:version;", "4:type;"]) {
      return Other(name: "a flow dump of mitmproxy", advice: "Convert it: mitmdump -nr FILE --set hardump=session.har")
    }
    if start.uint16(at: 0) == 0x1F8B || (Inflater.hasZlibHeader(start) && !start.looksLikeText) {
      return Other(name: "compressed with \(start[0] == 0x1F ? "gzip" : "zlib")", advice: "Unpack it first.")
    }
    if [0xFFFE, 0xFEFF].contains(start.uint16(at: 0)) || (start[1] == 0 && (start[0] == "{" || start[0] == "<")) {
      return Other(name: "UTF-16 text", advice: "Save it as UTF-8.")
    }
    switch start.uint32(at: 0) {
    case 0xA1B2_C3D4, 0xD4C3_B2A1, 0xA1B2_3C4D, 0x4D3C_B2A1, 0x0A0D_0D0A:
      guard !start.looksLikeText else { return nil }
      return Other(name: "a packet capture (pcap)")
    case 0xACED_0005:
      return charles
    case 0x504B_0304:
      return Other(
        name: "a zip archive, as the sessions of Fiddler (.saz), Charles and Proxyman are",
        advice: "Export the session as a HAR, or unpack the HAR that it holds.")
    default:
      return nil
    }
  }

  private static func kind(byEndingOf fileName: String) -> Other? {
    switch fileName.lowercased().split(separator: ".").last {
    case "burp": Other(name: "a Burp project", advice: Other.saveItems)
    case "chls": charles
    case "saz": Other(name: "a Fiddler session (.saz)")
    default: nil
    }
  }
}
