import AtRestSupport

/// Knows a capture of a device's log by its first lines.
enum DeviceLog {
  private static let marks: [StaticString] = [
    // idevicesyslog
    "<Notice>: ", "<Error>: ", "<Debug>: ", "<Info>: ", "<Warning>: ", "<Fault>: ",
    // `log stream` and `log show`, in their styles
    "Filtering the log data", "Timestamp                       Thread",
    "Timestamp                       (process)[PID]",
    "Timestamp               Ty Process[PID:TID]",
  ]
  private static let levels: [StaticString] = ["default\t", "info\t", "debug\t", "error\t", "fault\t"]

  static func starts(_ head: Bytes) -> Bool {
    marks.contains { head.firstIndex(of: Bytes($0)) != nil } || isCopiedFromConsole(head)
  }

  /// A level, a tab and a time such as `10:00:00.123456+0100`.
  private static func isCopiedFromConsole(_ head: Bytes) -> Bool {
    guard let level = levels.first(where: head.starts(with:)) else { return false }
    let time = head.from(level.utf8CodeUnitCount).upTo(15)
    return time.map { $0.isDigit ? UInt8(ascii: "0") : $0 }.elementsEqual("00:00:00.000000".utf8)
  }
}
