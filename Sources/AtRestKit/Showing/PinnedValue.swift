import AtRestReading
import AtRestSupport

/// Makes lines of a value in which a location or a landmark points at certain bytes.
struct PinnedValue {
  private static let linesEitherSide = 2

  private let value: Value
  private let match: PlaceMatch
  private let isDecrypted: Bool

  init(_ value: Value, match: PlaceMatch, isDecrypted: Bool) {
    self.value = value
    self.match = match
    self.isDecrypted = isDecrypted
  }

  func lines(in file: String) -> [PlaceLines.Line] {
    let lines: [PlaceLines.Line]
    if let number = match.tail?.line {
      lines = textLines(around: number)
    } else if match.tail?.offset != nil || (!value.isText && (match.focus ?? 0 > 0 || match.tail != nil && isLong)) {
      lines = rawLines
    } else if value.isText {
      lines = [line(Excerpt(value.bytes, focus: match.focus), remark: match.cookie?.remark ?? "")]
    } else {
      lines = [line(Excerpt(ShownValue(Leaf(trail: [], value: value, isDeleted: false)).readable))]
    }
    return lines.map { line in
      var line = line
      line.file = file
      return line
    }
  }

  private var isLong: Bool { value.bytes.count > 64 }

  private func textLines(around centre: Int) -> [PlaceLines.Line] {
    (centre - Self.linesEitherSide...centre + Self.linesEitherSide).compactMap { number in
      guard let range = value.bytes.range(ofLine: number - value.origin.line) else { return nil }
      let focus = number == centre ? match.focus.map { $0 - range.lowerBound } : 0
      let text = value.bytes.slice(range.lowerBound, range.upperBound)
      var line = line(Excerpt(text, focus: focus), at: position("line", number))
      line.isMarked = number == centre
      return line
    }
  }

  private var rawLines: [PlaceLines.Line] {
    let focus = match.focus ?? 0
    let file = value.origin.file.string
    // The offset of a finding in an encrypted store counts its decrypted bytes.
    if isDecrypted && !file.isEmpty && !value.bytes.slice(focus, focus + 8).looksLikeText { return [] }
    let step = position("offset", value.origin.offset + focus)
    let sidecar = Store.sidecarSuffixes.contains(where: file.hasSuffix) ? ["in \(file)"] : []
    return RawBytes.readings(of: value.bytes, at: focus, spelling: match.tail?.spelling).map { way, text in
      line(Excerpt(text), at: step, remark: ((way.isEmpty ? [] : ["as \(way)"]) + sidecar).joined(separator: ", "))
    }
  }

  private func position(_ name: String, _ number: Int) -> [OwnedStep] {
    [OwnedStep(format: "text", role: .position, name: name, number: number)]
  }

  private func line(_ excerpt: Excerpt, at steps: [OwnedStep] = [], remark: String = "") -> PlaceLines.Line {
    PlaceLines.Line(
      trail: match.trail + steps, excerpt: excerpt, remark: remark, isDeleted: match.isDeleted, isMarked: true)
  }
}
