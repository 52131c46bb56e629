import AtRestSupport

/// Characters of some text that may be base64 or hex.
struct EncodedRun {
  enum Spelling {
    case base64, jwt, hex
  }

  enum Standing {
    case known(OpaqueSurvey.Standing)
    /// By where the run is in a text. It is seldom asked for, and slow to work out.
    case byPlace(in: Bytes)
  }

  /// Runs up to this long are first decoded on trial. Longer ones are seldom noise.
  static let longestTrial = 128

  private(set) var digits: Bytes
  var spelling: Spelling
  private var givenStanding: Standing
  var sign = VerifierSign.none
  var armor = KeyArmor.Body.none
  /// What the text assigns it to.
  var name = Bytes.empty

  init(_ digits: Bytes, _ spelling: Spelling = .base64, standing: Standing) {
    self.digits = digits
    self.spelling = spelling
    givenStanding = standing
  }

  var standing: OpaqueSurvey.Standing {
    switch givenStanding {
    case .known(let standing): standing
    case .byPlace(let text):
      text.offset(of: digits).map { EncodedRuns.standing(ofRun: $0..<$0 + digits.count, in: text) } ?? .none
    }
  }

  mutating func markAsNoValue() { givenStanding = .known(.none) }

  @inline(__always) func part(_ range: Range<Int>) -> EncodedRun {
    var part = self
    part.digits = digits.slice(range.lowerBound, range.upperBound)
    if range.count < digits.count { part.markAsNoValue() }
    return part
  }

  /// What it decodes to, if that is short and holds nothing to find. The bytes last until the next trial.
  @inline(__always) func noise(with sink: ValueSink) -> Bytes? {
    guard digits.count <= Self.longestTrial else { return nil }
    let room = sink.memory.trialRoom
    let trial = room.bytes.upTo(spelling == .hex ? Hex.decode(digits, into: room) : Base64.decode(digits, into: room))
    return ValueDecoder.isNoise(trial, to: sink) ? trial : nil
  }

  /// Hands over what it decodes to.
  func read(with sink: ValueSink) throws {
    if sign != .none { sink.store.summary.note(sign) }
    let step = Step.encoding(spelling == .hex ? "hex" : spelling == .jwt ? "JWT" : "base64", note: name)
    try armor.minding(with: sink) {
      if let noise = noise(with: sink), !Opaque(sink: sink).mayOpen(noise) {
        guard OpaqueSurvey.isLongEnough(noise.count), case let standing = standing, standing != .none else { return }
        return try sink.at(step) { Opaque(sink: sink).note(noise, size: noise.count, standing: standing) }
      }
      try sink.at(step) {
        try sink.within(.guess) {
          sink.cursor.marks.standingOfRun = standing
          try sink.within(.layer) {
            try sink.decoded { spelling == .hex ? Hex.decode(digits, into: $0) : Base64.decode(digits, into: $0) }
          }
        }
      }
    }
  }
}
