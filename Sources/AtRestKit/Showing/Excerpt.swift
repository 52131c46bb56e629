import AtRestMatching
import AtRestModel
import AtRestReports
import AtRestSupport

/// As much of a value as a view of one place may show. It owns its bytes.
struct Excerpt: Hashable {
  /// A long token or a private key still fits.
  static let longest = 2400
  /// What stays before the finding, where a value is cut.
  private static let lead = 80
  private static let detectors = try? Matcher(seeds: [], detectors: Detector.builtIn.filter { $0.category != .lead })

  private let bytes: [UInt8]
  /// In `bytes`.
  private let focus: Int
  /// Where `bytes` start in the value.
  private let start: Int
  private let total: Int

  /// Of text. Without a `focus`, a long one is cut round the first thing that a detector knows, or at its end.
  init(_ text: Bytes, focus: Int? = nil, limit: Int = longest) {
    let focus = focus ?? (text.count > Self.longest && limit == Self.longest ? Self.firstSecret(in: text) : nil) ?? 0
    start = text.count <= limit ? 0 : max(0, focus - Self.lead)
    bytes = text.slice(start, start + limit).array
    self.focus = focus - start
    total = text.count
  }

  init(_ text: String, limit: Int = longest) {
    self = text.withBytes { Excerpt($0, limit: limit) }
  }

  func isCut(to limit: Int) -> Bool { total > min(limit, bytes.count) }

  func text(limit: Int) -> String {
    bytes.withBytes { bytes in
      guard isCut(to: limit) else { return bytes.string }
      let isInCharacter = { (byte: UInt8) in byte & 0xC0 == 0x80 }
      let first = bytes.skip(from: focus - min(Self.lead, limit / 4), while: isInCharacter)
      var end = min(bytes.count - (start + bytes.count < total ? 1 : 0), first + limit)
      while end > first && isInCharacter(bytes[end]) { end -= 1 }
      let (opening, closing) = (start + first > 0 ? "…" : "", start + end < total ? "…" : "")
      return "\(opening)\(bytes.slice(first, end).string)\(closing) (of \(total.counting("byte")))"
    }
  }

  private static func firstSecret(in text: Bytes) -> Int? {
    guard let detectors else { return nil }
    var first: Int?
    Matcher.Scanner(detectors).scan(text) { first = min(first ?? .max, $0.range.lowerBound) }
    return first
  }
}
