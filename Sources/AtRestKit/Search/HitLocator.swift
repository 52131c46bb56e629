import AtRestFindings
import AtRestModel
import AtRestReading
import AtRestSupport

/// Works out where a match is, beyond what the readers' trail says.
struct HitLocator {
  private static let longLine = 200

  let hit: OpenValue.Hit
  /// From the outermost to the one that holds the match.
  let openValues: ArraySlice<OpenValue>

  /// The line or offset of the match, and the name that free text gives it.
  func stepsWithinValue(isWholeFile: Bool) -> [OwnedStep] {
    guard let open = openValues.last, open.value.kind != .key, open.value.kind != .ocr else { return [] }
    let (value, start) = (open.value, hit.range.lowerBound)
    guard hit.included == nil, value.isText else {
      let offset = hit.included?.offset ?? value.origin.offset + start
      let isWholeValue = hit.included == nil && hit.range.count == value.bytes.count && !isWholeFile
      return isWholeValue ? [] : [.offset(offset, isUnused: open.leftoversAreDeleted)]
    }
    var steps: [OwnedStep] = []
    if isWholeFile || value.bytes.firstIndex(of: 0x0A) != nil {
      let line = value.origin.line + value.bytes.upTo(start).occurrences(of: 0x0A)
      steps.append(.line(line))
    }
    if let name = value.bytes.nameAssigned(before: start) {
      steps.append(OwnedStep(format: "name", role: .position, name: name.string))
    }
    return steps
  }

  /// Where the match starts in its text, if that is so far into a line that a view of the line could miss it.
  var offsetInValue: Int? {
    guard let value = openValues.last?.value, hit.included == nil, value.isText else { return nil }
    let lead = value.bytes.slice(hit.range.lowerBound - Self.longLine, hit.range.lowerBound)
    guard hit.range.lowerBound >= Self.longLine, lead.firstIndex(of: 0x0A) == nil else { return nil }
    return value.origin.offset + hit.range.lowerBound
  }

  /// The match as it is stored. Decoding goes on to the bytes of a hash, so its text is in an enclosing value.
  var storedText: StoredText {
    for open in openValues.reversed() {
      guard
        let same = open.hits.first(where: hit.isAlike),
        let match = StoredText.text(of: same.bytes)
      else { continue }
      guard same.included == nil, open.value.isText else { return StoredText(match) }
      return StoredText(match, at: same.range, in: open.value.bytes)
    }
    return StoredText(Hex.encode(hit.bytes))
  }

  var storedIn: Finding.StoredIn? {
    if let (file, offset) = hit.included, !file.isEmpty { return Finding.StoredIn(file: file, offset: offset) }
    // The values from the file on disk inwards, for as long as each lies in the one before as it is.
    let fromFile = openValues.drop { $0.value.origin.file.isEmpty }
    guard let file = fromFile.first else { return nil }
    let verbatim = [file] + fromFile.dropFirst().prefix(while: \.isVerbatim)
    let reachesMatch = verbatim.count == fromFile.count
    guard let holder = verbatim.last(where: { !$0.value.origin.file.isEmpty }), let innermost = verbatim.last else {
      return nil
    }
    let name = holder.value.origin.file.string
    // A reader may open the whole file again, or a value without bytes, and neither is a place in the file.
    let bytes = innermost.value.bytes
    let isPart = holder !== file || bytes.count < file.value.bytes.count
    if !bytes.isEmpty, isPart || reachesMatch, let offset = holder.value.bytes.offset(of: bytes) {
      let within = reachesMatch ? hit.range.lowerBound : 0
      return Finding.StoredIn(file: name, offset: holder.value.origin.offset + offset + within)
    }
    // A library's copy has no address in the file, but if the file holds the seed only once, that is the place.
    if reachesMatch, let raw = holder.hits.first(where: { $0.target == hit.target }), raw.count == 1,
      holder.hits.count(where: { $0.target == hit.target }) == 1
    {
      let offset = raw.included?.offset ?? holder.value.origin.offset + raw.range.lowerBound
      return Finding.StoredIn(file: raw.included?.file ?? name, offset: offset)
    }
    return holder.hasIncludedBytes ? nil : Finding.StoredIn(file: name, offset: nil)
  }
}

extension OwnedStep {
  static func line(_ number: Int) -> OwnedStep {
    OwnedStep(format: "text", role: .position, name: "line", number: number)
  }

  static func offset(_ number: Int, isUnused: Bool) -> OwnedStep {
    OwnedStep(format: "binary", role: .position, name: isUnused ? "unused space at offset" : "offset", number: number)
  }
}
