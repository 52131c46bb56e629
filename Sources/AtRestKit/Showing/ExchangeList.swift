import AtRestReading
import AtRestReports

/// Prints HTTP exchanges, each in one piece. A URL cache spreads them over three tables, so they are held until its end.
final class ExchangeList {
  private struct Exchange {
    let title: String
    var status: String?
    var time: String?
    var lines: [(order: Int, text: String)] = []
    var seen: Set<String> = []
  }

  /// Beyond this, an exchange may be printed in several pieces.
  private static let mostBytes = 32 << 20
  private static let order = ["URL", "request header", "request body", "response header", "response body"]

  private let print: (String) -> Void
  private var exchanges: [Exchange] = []
  private var indexByTitle: [String: Int] = [:]
  private var heldBytes = 0

  init(print: @escaping (String) -> Void) {
    self.print = print
  }

  /// `url` is the index of the exchange's step in the value's trail.
  func add(_ shown: ShownValue, below url: Int, isHidden: Bool, showsInternals: Bool) {
    if heldBytes > Self.mostBytes { flush() }
    let title = Array(shown.trail[...url]).location
    let index = indexByTitle[title] ?? exchanges.count
    if index == exchanges.count {
      indexByTitle[title] = index
      exchanges.append(Exchange(title: title))
      heldBytes += 200 + title.utf8.count
    }
    let isEmptyBody = shown.value.isEmpty && shown.trail.last?.role == .part
    guard !isHidden, !isEmptyBody else { return }
    var steps = Array(shown.trail[(url + 1)...])
    if exchanges[index].status == nil && Internals.isStatus(shown, below: url) {
      exchanges[index].status = shown.value
      return
    }
    if let cell = steps.first, cell.isCell {
      if cell.name == "time_stamp" && exchanges[index].time == nil && steps.count == 1 {
        exchanges[index].time = shown.value
        return
      }
      // Only a body that is in a file of its own leaves its column's name in the trail.
      steps[0] = cell.column
      if cell.name == "receiver_data" { steps[0].name = "response body in fsCachedData" }
    }
    if !showsInternals, let copy = steps.firstIndex(where: { $0.name == "__hhaa__" }) {
      // It repeats the headers, each as a list, so this leaves only those that are nowhere else.
      steps.remove(at: copy)
      if copy + 1 < steps.count && steps[copy + 1].role == .index { steps.remove(at: copy + 1) }
    }
    let text = ShownValue.line(at: steps.location, shown.readable)
    guard exchanges[index].seen.insert(text).inserted else { return }
    let order = Self.order.firstIndex { steps.first?.name.hasPrefix($0) == true } ?? Self.order.count
    exchanges[index].lines.append((order, text))
    heldBytes += 100 + text.utf8.count
  }

  var isEmpty: Bool { exchanges.isEmpty }

  func flush() {
    for (index, exchange) in exchanges.enumerated() {
      if index > 0 { print("") }
      print([exchange.title, exchange.status, exchange.time].compactMap { $0 }.joined(separator: "   ").printable)
      for line in exchange.lines.sorted(by: { $0.order < $1.order }) { print("  " + line.text) }
    }
    exchanges = []
    indexByTitle = [:]
    heldBytes = 0
  }
}
