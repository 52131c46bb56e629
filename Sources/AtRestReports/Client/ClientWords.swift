extension String {
  /// A message for the tester without its advice on how to run atrest, which a client cannot act on.
  var forClient: String {
    let text = replacing("--seed number", with: "test value number").replacing("seed '", with: "test value '")
    guard text.namesCommand else { return text }
    let bare = text.replacing(/\ \([^()]*\)/) { String($0.0).namesCommand ? "" : $0.0 }
      .replacing(/\ with 'atrest [^']*'/, with: "")
    let clauses = bare.matches(of: /.+?(?:[.;] |$)/).map { String($0.0) }.filter { !$0.namesCommand }
    let kept = clauses.joined().replacing(/[.;]\ $/, with: text.hasSuffix(".") ? "." : "")
    // A message that is all one clause still has to be told.
    return kept.isEmpty ? bare.replacing(/--[a-z][a-z-]*|'atrest [^']*'|ATREST_\w+/, with: "an option") : kept
  }

  var firstSentence: String { firstRange(of: ". ").map { self[..<$0.lowerBound] + "." } ?? self }

  private var namesCommand: Bool {
    (contains("--") && contains(/(?:^|[\s('])--[a-z]/)) || contains("'atrest ") || contains("ATREST_")
  }
}
