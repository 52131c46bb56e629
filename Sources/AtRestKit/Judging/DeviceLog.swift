import AtRestSupport

/// Knows a capture of a device's log by its first lines.
enum DeviceLog {
  /// What `log stream` and `log show` start with, in their styles.
  private static let headings: [StaticString] = [
    "Filtering the log data", "Timestamp                       Thread",
    "Timestamp                       (process)[PID]",
    "Timestamp               Ty Process[PID:TID]",
  ]
  private static let syslogLevels: [StaticString] = [
    "<Notice>:", "<Error>:", "<Debug>:", "<Info>:", "<Warning>:", "<Fault>:",
  ]
  private static let levels: [StaticString] = ["default\t", "info\t", "debug\t", "error\t", "fault\t"]

  static func starts(_ head: Bytes) -> Bool {
    head.lines.contains { line in
      headings.contains(where: line.starts(with:)) || isFromSyslog(line) || isCopiedFromConsole(line)
    }
  }

  /// As in `Jan  5 10:00:00 iPhone Ledger[412] <Notice>: `, perhaps in colour.
  private static func isFromSyslog(_ line: Bytes) -> Bool {
    guard let colon = line.upTo(32).firstIndex(of: UInt8(ascii: ":")) else { return false }
    let hasMonth = line.slice(colon - 9, colon - 6).count(where: \.isLetter) == 3
    let time = line.slice(colon - 3, colon + 6)
    return hasMonth && isShaped(time, like: " 00:00:00") && line.has(anyOf: syslogLevels)
  }

  /// A level, a tab and a time such as `10:00:00.123456+0100`.
  private static func isCopiedFromConsole(_ head: Bytes) -> Bool {
    guard let level = levels.first(where: head.starts(with:)) else { return false }
    return isShaped(head.from(level.utf8CodeUnitCount).upTo(15), like: "00:00:00.000000")
  }

  /// A zero in the shape stands for any digit.
  private static func isShaped(_ text: Bytes, like shape: String) -> Bool {
    text.map { $0.isDigit ? UInt8(ascii: "0") : $0 }.elementsEqual(shape.utf8)
  }
}
