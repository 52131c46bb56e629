import AtRestSupport

/// Tells a reader that handing over a value would come to nothing, before it builds the value's trail.
///
/// That is so for nearly every value: the search of the bytes around it has found nothing, no detector knows its name
/// or its shape, and whatever could be hex or base64 in it decodes to noise. A reader hands over all the others as usual,
/// so a walk gives the same with a sieve as without. It is passed the sink, since a stored one would be retained for
/// every value.
package struct Sieve {
  /// What matters of the name that a value is under.
  package struct Name {
    package static var none: Name { Name() }
    fileprivate static var wanted: Name { Name(isWanted: true) }

    fileprivate var isWanted = false
    fileprivate var isID = false
    /// Whether the name comes to nothing as a value itself.
    fileprivate var isBarren = false
  }

  fileprivate let searched: SearchedBytes
  fileprivate let wantsShapes: Bool
  fileprivate let wantsEveryNumber: Bool

  /// For the values at a `key` step of this name, unless its note names them.
  @inline(__always) package func name(_ key: Bytes, _ sink: ValueSink) -> Name {
    sink.names.name(key) { Self.makeName(key, sieve: self, sink) }
  }

  /// For the elements of an array at the current place.
  package func nameOfElements(_ sink: ValueSink) -> Name {
    let depth = sink.cursor.trail.count
    defer { sink.cursor.unwind(toDepth: depth) }
    guard (try? sink.cursor.push(.index("any", 0))) != nil else { return .wanted }
    return sink.cursor.nameOfValue.map { name($0, sink) } ?? .none
  }

  package func drops(key: Bytes, as name: Name, _ sink: ValueSink) -> Bool { name.isBarren && isClean(key, sink) }

  package func drops(text: Bytes, under name: Name, _ sink: ValueSink) -> Bool {
    !name.isWanted && isClean(text, sink) && isBarren(text, isNamedID: name.isID, sink)
  }

  /// For a number that is stored as text.
  package func drops(digits: Bytes, under name: Name, _ sink: ValueSink) -> Bool {
    !name.isWanted && isClean(digits, sink)
  }

  /// For a number that is stored in binary, which no search has seen.
  package func dropsNumber(under name: Name) -> Bool { !name.isWanted && !wantsEveryNumber }

  /// Whether anything could match in the bytes that it is over.
  package var hasCandidate: Bool { searched.hasCandidate }

  /// Whether a value that has to be handed over needs no search of its own.
  package func holdsNoCandidate(_ bytes: Bytes) -> Bool { searched.clears(bytes) }

  @inline(__always) private func isClean(_ bytes: Bytes, _ sink: ValueSink) -> Bool {
    searched.clears(bytes) || sink.sievingVisitor?.isKnownClean(Value(bytes, .bytes)) == true
  }

  @inline(never) private static func makeName(_ key: Bytes, sieve: Sieve, _ sink: ValueSink) -> Name {
    // What a value under such a key is called rests on the keys beside it and above it.
    if Siblings.mayExplain(key) || CookieHeader.isHeaderName(key) { return .wanted }
    guard sink.sievingVisitor?.wants(valuesNamed: key) == false else { return .wanted }
    return Name(isID: Opaque.isNameOfID(key), isBarren: sieve.isBarren(key, isNamedID: false, sink))
  }

  /// It goes the way of `ValueDecoder` and `TextDecoder`, as far as the first thing that they would act on.
  private func isBarren(_ text: Bytes, isNamedID: Bool, _ sink: ValueSink) -> Bool {
    // Nearly all of these are JSON.
    guard text[0] != "{" else { return false }
    if wantsShapes, sink.sievingVisitor?.wants(shapeOf: text) != false { return false }
    guard text.count >= ValueDecoder.shortestDecodable else { return true }
    if sink.formats.hasReaders(forFirstByte: text[0]) && sink.formats.knowsBySignature(text) { return false }
    let survey = TextSurvey(text)
    guard !survey.hasStructure else { return false }
    guard survey.hasRuns else { return true }
    if survey.hasEqualsSign && CookieHeader.mayBe(text, survey) { return false }
    var isBarren = true
    // A closure would retain the sink for every run.
    EncodedRuns.forEach(in: text, survey) { [borrowed = Unmanaged.passUnretained(sink)] run in
      isBarren = isBarren && borrowed._withUnsafeGuaranteedRef { Self.isBarren(run, isNamedID: isNamedID, $0) }
    }
    return isBarren
  }

  @inline(__always) private static func isBarren(_ run: EncodedRun, isNamedID: Bool, _ sink: ValueSink) -> Bool {
    guard run.sign == .none, run.armor == .none, let noise = run.noise(with: sink) else { return false }
    return !Opaque.mayNote(size: noise.count, isNamedID: isNamedID) || run.standing == .none
  }
}

extension ValueSink {
  /// For values that are slices of `bytes`, which lie in the open value. Nil if every value has to be handed over.
  package func sieve(over bytes: Bytes) -> Sieve? {
    sieve { SearchedBytes($0.isKnownClean(Value(bytes, .bytes)) ? bytes : .empty) }
  }

  /// For values that are slices of a page, which need not lie in the open value.
  package func sieve(overPage page: Value) -> Sieve? {
    sieve { visitor in
      var searched = SearchedBytes(page.bytes)
      if !visitor.isKnownClean(page) { visitor.findCandidates(in: page.bytes) { searched.mark($0) } }
      return searched
    }
  }

  /// It stays the same for as long as reading comes to nothing. Nil if every value has to be handed over.
  package var yield: Int? {
    sievingVisitor.map { $0.findCount + store.summary.opaque.valueCount + undecoded.unreadPictures }
  }

  @inline(__always) private func sieve(search: (any SievingVisitor) -> SearchedBytes) -> Sieve? {
    // A key may open any value, and a cookie's value is judged by more than its name.
    guard let sievingVisitor, !hasValueKeys, cursor.cookie == nil else { return nil }
    return Sieve(searched: search(sievingVisitor), wantsShapes: wants.shapes, wantsEveryNumber: wants.everyNumber)
  }
}
