import AtRestModel
import AtRestSupport

/// Deals with the values that may be encrypted: opens those that the walk has a key for, and notes the others.
struct Opaque {
  /// Deriving RNCryptor's keys from a password takes milliseconds, for every value anew.
  private static let costOfDerivation = 64 << 10
  private static let sizeOfID = 16

  let sink: ValueSink

  /// Whether a key of this walk could open a value that starts like this.
  func mayOpen(_ start: Bytes) -> Bool {
    sink.hasValueKeys && (start.startsLikeNoise || start.starts(with: "Salted__"))
  }

  /// Hands over what a key makes of the value, and returns whether one fits.
  @inline(never) func open(_ value: Bytes) throws -> Bool {
    guard mayOpen(value) else { return false }
    let isSlow = CipherHeader(value, size: value.count) == .rnCryptor
    return try sink.memory.withBuffer { plain in
      for (number, key) in sink.store.keys.values {
        try sink.budget.spend(visited: value.count + (isSlow ? Self.costOfDerivation : 0))
        guard let decryption = key.open(value, into: plain) else { continue }
        if decryption.lacksStart {
          sink.report(ReadError(.encrypted, "its IV was not found, so its first 16 bytes stay encrypted (--key-file)"))
        }
        try handOver(plain.bytes, at: .opened(decryption.cipher, byKey: number))
        return true
      }
      return false
    }
  }

  static func isNameOfID(_ name: Bytes) -> Bool {
    name.endsIgnoringCase(with: "id") && !name.startsIgnoringCase(with: Bytes("enc"))
  }

  /// Whether `note` could make anything of a value of this size.
  static func mayNote(size: Int, isNamedID: Bool) -> Bool {
    OpaqueSurvey.isLongEnough(size) && !(size == sizeOfID && isNamedID)
  }

  func note(_ start: Bytes, size: Int, standing: OpaqueSurvey.Standing) {
    guard !sink.cursor.marks.isInName else { return }
    // Most random values of an app are its ids, so they are turned away first.
    if size == Self.sizeOfID && Self.isNameOfID(sink.cursor.nameOfEncodedValue) { return }
    sink.store.summary.opaque.note(start, size: size, standing: standing, at: sink.cursor)
  }

  private func handOver(_ plain: Bytes, at step: Step) throws {
    if sink.cursor.isAtStart { sink.store.summary.format = Format(step.format.description) }
    try sink.at(step) {
      sink.store.noteOpenedValue(at: sink.cursor)
      try sink.within(.layer) {
        // The key has proved all the decoding that led here.
        sink.cursor.marks.isGuess = false
        try sink.data(plain)
      }
    }
  }
}
