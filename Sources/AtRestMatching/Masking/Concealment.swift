import AtRestSupport

/// A stretch of text that must not be shown, and the name that stands for it.
package struct Concealment {
  package var range: Range<Int>
  package var name: String

  package init(range: Range<Int>, name: String) {
    self.range = range
    self.name = name
  }

  package static func placeholder(_ name: String) -> String { "‹\(name)›" }

  /// Widened to the whole of the path components that it touches.
  package func widened(in text: Bytes) -> Concealment {
    let start = text.skipBack(from: range.lowerBound) { $0 != "/" }
    return Concealment(range: start..<text.skip(from: range.upperBound) { $0 != "/" }, name: name)
  }
}

extension [Concealment] {
  /// The text with each stretch replaced by `‹name›`. Of stretches that overlap, the earliest and longest is named.
  package func applied(to text: Bytes) -> String {
    let ordered = sorted {
      ($0.range.lowerBound, -$0.range.count, $0.name) < ($1.range.lowerBound, -$1.range.count, $1.name)
    }
    var (result, shownFrom) = ("", 0)
    for concealment in ordered {
      if concealment.range.lowerBound >= shownFrom {
        result += text.slice(shownFrom, concealment.range.lowerBound).string + Concealment.placeholder(concealment.name)
      }
      shownFrom = Swift.max(shownFrom, concealment.range.upperBound)
    }
    return result + text.from(shownFrom).string
  }
}

extension Matcher.Scanner {
  /// Where the seeds are in a path or a key. One that is encoded takes its whole component with it.
  ///
  /// A short seed inside a longer word is a matter of chance, so it must not affect a fingerprint;
  /// `insideWords` hides it all the same for display.
  package func concealments(in text: Bytes, insideWords: Bool, plainOnly: Bool = false) -> [Concealment] {
    var found: [Concealment] = []
    scan(text) { match in
      let isHidden =
        !match.needsWordBoundaries || text.isWholeWord(match.range) || (insideWords && match.range.count >= 4)
      // Fingerprints were settled without such forms.
      let isLeftAlone = !insideWords && matcher.spelling(ofForm: match.form) == .encoded(Regrouping.name)
      guard isHidden, !isLeftAlone, match.target < matcher.seeds.count else { return }
      let concealment = Concealment(range: match.range, name: matcher.seeds[match.target].name)
      if matcher.spelling(ofForm: match.form) == .plain {
        found.append(concealment)
      } else if !plainOnly {
        found.append(concealment.widened(in: text))
      }
    }
    return found
  }
}
