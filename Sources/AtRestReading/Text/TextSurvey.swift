import AtRestSupport
import CVectors

/// Which decodable things some text may hold, learnt in one quick pass. Most text holds none.
struct TextSurvey {
  private static let escapes = atrest_backslash | atrest_entity | atrest_percent | atrest_quoted_printable

  private let survey: atrest_text_survey

  @inline(__always) init(_ text: Bytes) {
    survey = atrest_survey_text(text.pointer, text.count)
  }

  @inline(__always) private func has(_ signs: Int) -> Bool { survey.signs & signs != 0 }

  var hasBase64Run: Bool { has(atrest_base64_run) }
  var hasHexRun: Bool { has(atrest_hex_run) }
  var hasSpacedHex: Bool { has(atrest_spaced_hex) }
  /// Whether it is one short run of hex digits, as most ids are.
  var isAllHex: Bool { has(atrest_all_hex) }
  var hasEqualsSign: Bool { has(atrest_equals_sign) }
  var hasNewline: Bool { has(atrest_newline) }
  var hasJSONObject: Bool { has(atrest_json_object) }
  var hasCapitalBeyondF: Bool { has(atrest_capital_beyond_f) }
  var hasSpaceOrSemicolon: Bool { has(atrest_space_or_semicolon) }
  var hasEscapes: Bool { has(Self.escapes) }
  var hasRuns: Bool { has(atrest_base64_run | atrest_spaced_hex) }
  /// Whether there is more to decode than encoded runs.
  var hasStructure: Bool { has(atrest_newline | atrest_json_object | Self.escapes) }

  func mayHold(_ escaping: Escaping) -> Bool {
    switch escaping {
    case .backslash: has(atrest_backslash)
    case .entities: has(atrest_entity)
    case .percent: has(atrest_percent)
    case .quotedPrintable: has(atrest_quoted_printable)
    }
  }

  /// The first run of base64 at or after `start` in the text that was surveyed.
  @inline(__always) func base64Run(in text: Bytes, from start: Int) -> Range<Int>? {
    guard start < survey.runs_end else { return nil }
    guard has(atrest_further_base64_run) else { return survey.runs_start..<survey.runs_end }
    return text.firstRun(ofAtLeast: EncodedRuns.shortestBase64, from: max(start, survey.runs_start)) { $0.base64 }
  }
}
