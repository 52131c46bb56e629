/// When each seed or detector was last reported, by a clock that advances with each report. A match in a value is
/// explained if the same thing has been reported since the value was opened, since that was from inside it.
struct ReportLog: Sendable {
  private struct Times {
    var any = 0
    var sure = 0
    var sureAndPlain = 0
  }

  private(set) var clock = 0
  private var byTarget: [Times]
  /// For what a reader's name or a cookie's flags made into something other than the text around it says.
  private var byText: [String: Int] = [:]

  init(targets: Int) {
    byTarget = Array(repeating: Times(), count: targets)
  }

  /// A hash does not account for the value itself, nor a doubtful match for a sure one.
  func explains(_ hit: OpenValue.Hit, since time: Int) -> Bool {
    let times = byTarget[hit.target]
    if hit.isDoubtful { return times.any > time }
    return (hit.isDigest ? times.sure : times.sureAndPlain) > time
  }

  mutating func add(_ hit: OpenValue.Hit) {
    clock += 1
    byTarget[hit.target].any = clock
    guard !hit.isDoubtful else { return }
    byTarget[hit.target].sure = clock
    if !hit.isDigest { byTarget[hit.target].sureAndPlain = clock }
  }

  /// Takes in what another thread reported from inside the open value.
  mutating func add(_ part: ReportLog) {
    clock += 1
    for (target, times) in part.byTarget.enumerated() {
      if times.any > 0 { byTarget[target].any = clock }
      if times.sure > 0 { byTarget[target].sure = clock }
      if times.sureAndPlain > 0 { byTarget[target].sureAndPlain = clock }
    }
    for text in part.byText.keys { byText[text] = clock }
  }

  func hasTexts(of hit: OpenValue.Hit, since time: Int) -> Bool {
    hit.secrets.keys.allSatisfy { byText[$0, default: 0] > time }
  }

  mutating func addTexts(of hit: OpenValue.Hit) {
    for text in hit.secrets.keys { byText[text] = clock }
  }

  mutating func forgetTexts() { byText = [:] }
}
