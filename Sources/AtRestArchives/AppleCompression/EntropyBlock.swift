import AtRestReading
import AtRestSupport

/// A `bvx2` block: entropy-coded literals, then matches that each give some of those literals and a copy.
///
/// It borrows its payload from the input, which must be left alone until the block is complete.
struct EntropyBlock: CompressedBlock {
  /// One of the three numbers of a match. A symbol names a range, and extra bits a place in it.
  private struct MatchField {
    typealias Ranges = [(start: Int, extraBits: Int)]

    static let literalCounts = ranges(Array(repeating: 0, count: 16) + [2, 3, 5, 8])
    static let copyCounts = ranges(Array(repeating: 0, count: 16) + [3, 5, 8, 11])
    static let distances = ranges((0..<64).map { $0 / 4 })

    let ranges: Ranges
    let table: EntropyTable
    var state: Int

    mutating func next(_ bits: inout BackwardBits) throws -> Int {
      let range = ranges[Int(try table.step(&state, &bits))]
      return range.start + (try bits.read(range.extraBits))
    }

    private static func ranges(_ extraBits: [Int]) -> Ranges {
      var start = 0
      return extraBits.map { count in
        defer { start += 1 << count }
        return (start, count)
      }
    }
  }

  private static let fixedHeaderSize = 32
  private static let frequencyCount = 360
  private static let frequencyCodes: [(bits: Int, start: Int)] = [(1, 0), (1, 2), (2, 4), (4, 8), (10, 24)]

  private let literals = ByteBuffer()
  private var usedLiterals = 0
  private var missingOutput: Int
  private var remainingMatches: Int
  private var matchBits: BackwardBits
  private var literalCounts, copyCounts, distances: MatchField
  private var distance = 0

  init(from input: BlockInput) throws {
    missingOutput = try input.size()
    let words = try (0..<3).map { _ in try input.take(8).littleEndian(UInt64.self, at: 0) }
    func field(_ word: Int, _ start: Int, _ width: Int) -> Int { Int((words[word] >> start) & (1 << width - 1)) }

    let (literalCount, matchCount) = (field(0, 0, 20), field(0, 40, 20))
    let frequenciesSize = field(2, 0, 32) - Self.fixedHeaderSize
    // Symbols can cost no bits, so their number is tied to the output, which is paid for. Literals come in fours.
    guard literalCount <= min(40_000, missingOutput + 4), matchCount <= min(10_000, missingOutput + 4),
      (0...2 * Self.frequencyCount).contains(frequenciesSize)
    else { throw ReadError.corruptBlock }

    let frequencies = try Self.frequencies(in: input.take(frequenciesSize))
    literalCounts = MatchField(
      ranges: MatchField.literalCounts, table: try EntropyTable(frequencies: frequencies[0..<20], stateCount: 64),
      state: field(2, 32, 10))
    copyCounts = MatchField(
      ranges: MatchField.copyCounts, table: try EntropyTable(frequencies: frequencies[20..<40], stateCount: 64),
      state: field(2, 42, 10))
    distances = MatchField(
      ranges: MatchField.distances, table: try EntropyTable(frequencies: frequencies[40..<104], stateCount: 256),
      state: field(2, 52, 10))

    let literalTable = try EntropyTable(frequencies: frequencies[104...], stateCount: 1024)
    var literalBits = BackwardBits(try input.take(field(0, 20, 20)), trim: field(0, 60, 3))
    var states = (0..<4).map { field(1, 10 * $0, 10) }
    for index in 0..<literalCount { literals.append(try literalTable.step(&states[index & 3], &literalBits)) }

    matchBits = BackwardBits(try input.take(field(1, 40, 20)), trim: field(1, 60, 3))
    remainingMatches = matchCount
  }

  mutating func decodePiece(from _: BlockInput, into output: OutputWindow) throws -> Bool {
    while remainingMatches > 0 {
      guard output.hasRoom else { return true }
      remainingMatches -= 1
      let literalCount = try literalCounts.next(&matchBits)
      let copyCount = try copyCounts.next(&matchBits)
      let newDistance = try distances.next(&matchBits)
      if newDistance != 0 { distance = newDistance }
      missingOutput -= literalCount + copyCount
      guard missingOutput >= 0, literalCount <= literals.count - usedLiterals else { throw ReadError.corruptBlock }
      output.buffer.append(literals.bytes.slice(usedLiterals, usedLiterals + literalCount))
      usedLiterals += literalCount
      try output.copy(copyCount, distance: distance)
    }
    guard missingOutput == 0 else { throw ReadError.corruptBlock }
    return false
  }

  /// Each frequency is up to four 1 bits that choose a code, then the bits of that code.
  private static func frequencies(in bytes: Bytes) throws -> [Int] {
    var position = 0
    let frequencies = (0..<frequencyCount).map { _ in
      let ones = (~bytes.bits(at: position, count: 4)).trailingZeroBitCount
      let code = frequencyCodes[ones]
      position += min(ones + 1, 4)
      defer { position += code.bits }
      return code.start + bytes.bits(at: position, count: code.bits)
    }
    guard bytes.isEmpty || position <= 8 * bytes.count else { throw ReadError.corruptBlock }
    return frequencies
  }
}
