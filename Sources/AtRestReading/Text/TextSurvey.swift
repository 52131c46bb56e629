import AtRestSupport

/// Which decodable things some text may hold, learnt in one quick pass. Most text holds none.
struct TextSurvey {
  private(set) var hasBase64Run = false
  private(set) var hasSpacedHex = false
  /// Whether it is one short run of hex digits, as most ids are.
  private(set) var isAllHex = false
  private(set) var hasEqualsSign = false
  private(set) var hasNewline = false
  private(set) var hasJSONObject = false
  /// A bit for each `Escaping`.
  private var escapings: UInt8 = 0

  @inline(__always) init(_ text: Bytes) {
    var (base64Runs, hexRuns, hexGroups) = (UInt64(0), UInt64(0), UInt64(0))
    var block = 0
    while true {
      let classes = ByteClasses(text.from(block))
      base64Runs |= classes.base64.startsOfRuns(ofAtLeast: EncodedRuns.shortestBase64)
      hexRuns |= (classes.hex | classes.hexSeparator).startsOfRuns(ofAtLeast: EncodedRuns.shortestSpacedHex)
      hexGroups |= classes.hex & classes.hex >> 1 & classes.hexSeparator >> 2
      isAllHex = (~classes.hex).trailingZeroBitCount == text.count && text.count >= EncodedRuns.shortestHex
      if classes.marker != 0 { note(markers: classes.marker, in: text.from(block)) }
      if block &+ ByteClasses.width >= text.count { break }
      // A last block that is full spares the processor a guess at its length.
      block = min(block &+ ByteClasses.stride, text.count &- ByteClasses.width)
    }
    (hasBase64Run, hasSpacedHex) = (base64Runs != 0, hexRuns != 0 && hexGroups != 0)
  }

  private mutating func note(markers: UInt64, in text: Bytes) {
    var rest = markers
    while rest != 0 {
      let here = text.from(rest.trailingZeroBitCount)
      rest &= rest &- 1
      let isHexPair = here[1].isHexDigit && here[2].isHexDigit
      switch here[0] {
      case "\\": note(.backslash)
      case "\n": hasNewline = true
      case "{": if here[1] == "\"" || here[1] == " " { hasJSONObject = true }
      case "&": if here[1] == "#" || here[1].isAlphanumeric { note(.entities) }
      case "%": if isHexPair { note(.percent) }
      default:
        hasEqualsSign = true
        // A lone `=41` is far more often a number in a query.
        if isHexPair && here[3] == "=" { note(.quotedPrintable) }
      }
    }
  }

  private mutating func note(_ escaping: Escaping) { escapings |= escaping.rawValue }

  var hasEscapes: Bool { escapings != 0 }
  var isPlain: Bool { !(hasBase64Run || hasSpacedHex || hasNewline || hasJSONObject || hasEscapes) }

  func mayHold(_ escaping: Escaping) -> Bool { escapings & escaping.rawValue != 0 }
}
