import AtRestSupport

/// Readers arranged so that each value is shown to only the few that could know it.
package final class ReaderTable: Sendable {
  private let readers: [any FormatReader]
  private let recognizers: [Recognizer]
  /// The same objects. Retaining one for each question would take a tenth of an audit's time.
  private let borrowed: [Unmanaged<Recognizer>]
  /// Sets of readers, as a bit for each index, so that asking them touches no reference count.
  private let byFirstByte: [UInt64]
  private let forFiles: UInt64
  private let guesses: UInt64
  /// By first byte, those of all these that may know a short value.
  private let forShortValues: [UInt64]

  init(_ readers: [any FormatReader]) {
    precondition(readers.count <= UInt64.bitWidth)
    var (byFirstByte, forFiles, guesses) = ([UInt64](repeating: 0, count: 256), UInt64(0), UInt64(0))
    for (index, reader) in readers.enumerated() {
      switch reader.signature {
      case .firstByte(let bytes): for byte in bytes { byFirstByte[Int(byte)] |= 1 << index }
      case .anyFile: forFiles |= 1 << index
      case .anyBinary, .guess: guesses |= 1 << index
      }
    }
    self.readers = readers.map { $0 }
    recognizers = readers.map { Recognizer.of($0) }
    borrowed = recognizers.map(Unmanaged.passUnretained)
    (self.byFirstByte, self.forFiles, self.guesses) = (byFirstByte, forFiles, guesses)
    forShortValues = (0...UInt8.max).map { byte in
      readers.indices.reduce(byFirstByte[Int(byte)] | guesses) { set, index in
        set >> index & 1 == 0 || readers[index].mayKnowShortValue(startingWith: byte) ? set : set ^ 1 << index
      }
    }
  }

  @inline(__always) func hasReaders(forFirstByte byte: UInt8) -> Bool { byFirstByte[Int(byte)] != 0 }

  /// The reader that knows the bytes by a signature or as a file.
  package func reader(for probe: Probe, store: Store?) -> (any FormatReader)? {
    let index =
      first(of: byFirstByte[Int(probe.bytes[0])], knowing: probe, store: store)
      ?? (store == nil ? nil : first(of: forFiles, knowing: probe, store: store))
    return index.map { readers[$0] }
  }

  package func guess(for probe: Probe) -> (any FormatReader)? {
    first(of: guesses, knowing: probe, store: nil).map { readers[$0] }
  }

  @inline(never) func knowsBySignature(_ text: Bytes) -> Bool {
    first(of: byFirstByte[Int(text[0])], knowing: Probe(bytes: text, isComplete: true), store: nil) != nil
  }

  /// Whether any reader knows a binary value that is no file.
  func knows(_ probe: Probe) -> Bool {
    let byte = Int(probe.bytes[0])
    let isShort = probe.bytes.count <= Probe.longestShortValue
    return first(of: isShort ? forShortValues[byte] : byFirstByte[byte] | guesses, knowing: probe, store: nil) != nil
  }

  @inline(__always) private func first(of set: UInt64, knowing probe: Probe, store: Store?) -> Int? {
    var rest = set
    while rest != 0 {
      let index = rest.trailingZeroBitCount
      if borrowed[index]._withUnsafeGuaranteedRef({ $0.recognizes(probe, store: store) }) { return index }
      rest &= rest &- 1
    }
    return nil
  }
}

/// Asks a reader in place. An existential would be copied for every question, which costs more than most answers.
private class Recognizer: @unchecked Sendable {
  private final class Of<Reader: FormatReader>: Recognizer, @unchecked Sendable {
    private let reader: Reader

    init(_ reader: Reader) {
      self.reader = reader
    }

    override func recognizes(_ probe: Probe, store: Store?) -> Bool { reader.recognizes(probe, store: store) }
  }

  static func of(_ reader: some FormatReader) -> Recognizer { Of(reader) }

  func recognizes(_ probe: Probe, store: Store?) -> Bool { false }
}
