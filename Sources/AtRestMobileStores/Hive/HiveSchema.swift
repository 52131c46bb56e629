import AtRestReading
import AtRestSupport

/// Works out which of an app's types are enums and which are classes. A box does not say, so this looks for the choice
/// under which a value fills its frame exactly. Under none does the output of a hand-written adapter.
struct HiveSchema {
  private static let mostAttempts = 64
  private static let deepestValue = 100

  private struct Choice {
    let type: Int
    var isSecondTry = false
  }

  /// What fitted the last value, which is tried first on the next.
  private var enums: Set<Int> = []
  /// The types that the current value depends on, in the order in which they were met.
  private var choices: [Choice] = []
  private var chosenTypes: Set<Int> = []
  private var fieldsAscend = true
  private var tokensRead = 0

  func isEnum(_ type: Int) -> Bool { enums.contains(type) }

  /// Adjusts the schema to a value, and returns whether that worked.
  mutating func fit(_ value: Bytes, paying sink: ValueSink) throws -> Bool {
    // Several choices can fit. Fields are nearly always declared in order, so one that keeps them so is the likeliest.
    try search(value, fieldsAscend: true, paying: sink) || search(value, fieldsAscend: false, paying: sink)
  }

  private mutating func search(_ value: Bytes, fieldsAscend: Bool, paying sink: ValueSink) throws -> Bool {
    self.fieldsAscend = fieldsAscend
    let before = enums
    choices.removeAll(keepingCapacity: true)
    chosenTypes.removeAll()
    for _ in 0..<Self.mostAttempts {
      var reader = ByteReader(value)
      tokensRead = 0
      if (try? skipValue(&reader, depth: 0)) != nil && reader.isAtEnd { return true }
      try sink.budget.spend(visited: tokensRead)
      guard reviseLatestChoice() else { break }
    }
    enums = before
    return false
  }

  private mutating func reviseLatestChoice() -> Bool {
    while let choice = choices.popLast() {
      if enums.remove(choice.type) == nil { enums.insert(choice.type) }
      if !choice.isSecondTry {
        choices.append(Choice(type: choice.type, isSecondTry: true))
        return true
      }
      chosenTypes.remove(choice.type)
    }
    return false
  }

  private mutating func skipValue(_ reader: inout ByteReader, type: UInt8? = nil, depth: Int) throws {
    guard depth < Self.deepestValue else { throw ReadError.damaged("a value is nested too deeply") }
    tokensRead += 1
    switch try HiveToken(from: &reader, type: type) {
    case .nothing, .number, .text, .data: break
    case .list(let count, let elementType):
      for _ in 0..<count { try skipValue(&reader, type: elementType, depth: depth + 1) }
    case .map(let count):
      for _ in 0..<2 * count { try skipValue(&reader, depth: depth + 1) }
    // The first case of an enum and a class without fields are alike.
    case .custom(_, 0): break
    case .custom(let type, let fieldCount):
      if chosenTypes.insert(type).inserted { choices.append(Choice(type: type)) }
      guard !isEnum(type) else { break }
      var (isTaken, previous) = (SIMD4<UInt64>.zero, -1)
      for _ in 0..<fieldCount {
        let field = Int(try reader.byte())
        let (word, bit) = (field / 64, UInt64(1) << (field % 64))
        guard fieldsAscend ? field > previous : isTaken[word] & bit == 0 else {
          throw ReadError.damaged("a field is out of place")
        }
        isTaken[word] |= bit
        previous = field
        try skipValue(&reader, depth: depth + 1)
      }
    }
  }
}
