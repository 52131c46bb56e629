/// The work that is left for one list of candidates, in about nanoseconds.
struct Allowance: Sendable {
  struct Kind: Hashable {
    let isSlow: Bool
    let isDoubtful: Bool
  }

  static let unlimited = Allowance(fast: 1e9, slow: 1e9, effort: 1)
  /// What may be no ciphertext gets this fraction, on top.
  private static let shareOfDoubtful = 0.2

  private var left: [Kind: Int] = [:]

  /// In about seconds.
  init(fast: Double, slow: Double, effort: Int) {
    for (isSlow, seconds) in [(false, fast), (true, slow)] {
      let work = min(seconds * Double(effort), 1e9) * 1e9
      left[Kind(isSlow: isSlow, isDoubtful: false)] = Int(work)
      left[Kind(isSlow: isSlow, isDoubtful: true)] = Int(work * Self.shareOfDoubtful)
    }
  }

  func isLeft(for kind: Kind) -> Bool { left[kind, default: 0] > 0 }

  mutating func spend(_ work: Int, on kind: Kind) { left[kind, default: 0] -= work }
}
