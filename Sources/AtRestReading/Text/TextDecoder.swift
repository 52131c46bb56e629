import AtRestSupport

/// Goes through free text line by line, and decodes the JSON, escapes and encoded runs in it.
struct TextDecoder {
  let sink: ValueSink

  func read(_ value: Value) throws {
    guard value.kind == .key else { return try readText(value) }
    let outer = sink.cursor.marks.isInName
    sink.cursor.marks.isInName = true
    defer { sink.cursor.marks.isInName = outer }
    try readText(value)
  }

  private func readText(_ value: Value) throws {
    let text = value.bytes
    if text.count <= 512 {
      let survey = TextSurvey(text)
      guard survey.hasRuns || survey.hasStructure else { return }
      if !survey.hasNewline { return try readLine(text, survey) }
    } else if value.kind == .bytes, text.firstIndex(of: 0) != nil {
      // Only its start is text.
      try Carver(sink: sink).readCompressedStreams(in: value)
    }
    if text.firstIndex(of: 0x0A) == nil && value.origin.line == 1 { return try readLine(text, TextSurvey(text)) }
    try readLines(text, firstLine: value.origin.line)
  }

  func readLines(_ text: Bytes, firstLine: Int) throws {
    var (start, number) = (0, firstLine)
    var (endOfWrappedRun, endOfSoftBreaks) = (0, 0)
    let sieve = sink.sieve(over: text)
    while start < text.count {
      let end = text.firstIndex(of: 0x0A, from: start) ?? text.count
      defer { (start, number) = (end + 1, number + 1) }
      let line = text.slice(start, text[end - 1] == "\r" ? end - 1 : end)
      let armor = KeyArmor.Body(at: start + line.skip(from: 0) { $0 == " " || $0 == "\t" }, in: text)
      let run = start >= endOfWrappedRun ? WrappedRun(in: text, startingOn: line) : nil
      let softBreaks = start >= endOfSoftBreaks ? Self.endOfSoftBreaks(in: text, from: start, firstLineEnd: end) : nil
      let standsAlone = armor == .none && run == nil && softBreaks == nil
      if standsAlone, sieve?.drops(text: line, under: .none, sink) == true { continue }
      try sink.at(.position("text", "line", number)) {
        try armor.minding(with: sink) {
          if let run {
            endOfWrappedRun = run.range.upperBound
            try readWrappedRun(run.range, in: text)
          }
          if let softBreaks {
            endOfSoftBreaks = softBreaks
            _ = try readEscapes(.quotedPrintable, in: text.slice(start, softBreaks), decodingFurther: true)
          }
          // A line that is all part of a wrapped run would decode to a fragment of it.
          let isInWrappedRun = start < endOfWrappedRun && WrappedRun.fills(line)
          if !line.isEmpty && !isInWrappedRun { try sink.text(line) }
        }
      }
    }
  }

  private func readWrappedRun(_ range: Range<Int>, in text: Bytes) throws {
    try sink.memory.withBuffer { joined in
      for byte in text.slice(range.lowerBound, range.upperBound) where !byte.isWhitespace { joined.append(byte) }
      let run = EncodedRun(joined.bytes, standing: .known(EncodedRuns.standing(ofRun: range, in: text)))
      try EncodedRuns.forEach(inBase64: run, TextSurvey(joined.bytes)) { try $0.read(with: sink) }
    }
  }

  private func readLine(_ line: Bytes, _ survey: TextSurvey) throws {
    guard survey.hasJSONObject else {
      guard survey.hasEqualsSign, survey.hasBase64Run, let header = CookieHeader(in: line, at: sink.cursor) else {
        return try readEncodings(in: line, survey)
      }
      return try header.read(with: sink, otherText: readEncodings)
    }
    var start = 0
    while let object = JSONReader.firstObject(in: line, from: start) {
      try readEncodings(in: line.slice(start, object))
      var length = 1
      try sink.within(.layer) { length = try JSONWalker.walk(line.from(object), with: sink).consumed }
      start = object + max(1, length)
    }
    try readEncodings(in: line.from(start))
  }

  private func readEncodings(in text: Bytes) throws {
    try readEncodings(in: text, TextSurvey(text))
  }

  private func readEncodings(in text: Bytes, _ survey: TextSurvey) throws {
    if survey.hasEscapes, try readEscapes(in: text, survey) { return }
    try EncodedRuns.forEach(in: text, survey) { try $0.read(with: sink) }
  }

  /// Returns whether the text was unescaped and decoded further, which covers its encoded runs too.
  private func readEscapes(in text: Bytes, _ survey: TextSurvey) throws -> Bool {
    var isCovered = false
    for escaping in Escaping.allCases where survey.mayHold(escaping) {
      // Following every order of several escapings would take exponential time. The first is followed; the
      // others are still searched, in case the first was no escaping at all and spoilt the value.
      if try readEscapes(escaping, in: text, decodingFurther: !isCovered) { isCovered = true }
    }
    return isCovered
  }

  /// Returns whether there were any.
  private func readEscapes(_ escaping: Escaping, in text: Bytes, decodingFurther: Bool) throws -> Bool {
    try sink.memory.withBuffer { buffer in
      guard escaping.decode(text, into: buffer) else { return false }
      try sink.budget.spend(decoded: buffer.count)
      var value = Value(buffer.bytes, .bytes)
      value.isRewriteOfEnclosingValue = true
      try sink.at(.spelling(escaping.name)) {
        try sink.within(.guess) {
          try sink.within(.layer) {
            if decodingFurther { try sink.visit(value) } else { try sink.visit(value) {} }
          }
        }
      }
      return true
    }
  }

  /// Quoted-printable breaks a long line with a final `=`. Returns where such a line ends, if one starts here.
  private static func endOfSoftBreaks(in text: Bytes, from start: Int, firstLineEnd: Int) -> Int? {
    var (lineStart, end) = (start, firstLineEnd)
    while end < text.count - 1, end - lineStart <= 78 {
      let last = text[end - 1] == "\r" ? end - 2 : end - 1
      guard text[last] == "=", text[last - 1] != "=" else { break }
      (lineStart, end) = (end + 1, text.firstIndex(of: 0x0A, from: end + 1) ?? text.count)
    }
    return end > firstLineEnd ? end : nil
  }
}

/// Base64 or hex that is wrapped over several lines, as in MIME and PEM.
private struct WrappedRun {
  private static let narrowestLine = 16

  let range: Range<Int>

  static func fills(_ line: Bytes) -> Bool {
    let line = line.trimmed
    return line.skip(from: 0) { Base64.isDigit($0) || $0 == "=" } == line.count
  }

  init?(in text: Bytes, startingOn line: Bytes) {
    let firstWidth = line.count - line.skipBack(from: line.count, while: Base64.isDigit)
    guard firstWidth >= Self.narrowestLine, let lineStart = text.offset(of: line) else { return nil }
    let start = lineStart + line.count - firstWidth
    var end = start + firstWidth
    var fullWidth: Int?
    while text[end] == "\n" || (text[end] == "\r" && text[end + 1] == "\n") {
      let next = text.skip(from: text[end] == "\r" ? end + 2 : end + 1) { $0 == " " || $0 == "\t" }
      let nextEnd = text.skip(from: next, while: Base64.isDigit)
      let width = nextEnd - next
      // A word that starts the next line of prose is no continuation.
      guard width > 0, text[nextEnd] != " ", text[nextEnd] != ":", width <= fullWidth ?? .max else { break }
      // Wrapping keeps to whole groups; separate tokens on their own lines need not.
      guard (fullWidth ?? firstWidth) % 4 == 0 || !Self.fills(line) else { break }
      end = nextEnd
      if width < fullWidth ?? Self.narrowestLine { break }
      fullWidth = width
    }
    guard end > start + firstWidth else { return nil }
    range = start..<end
  }
}
