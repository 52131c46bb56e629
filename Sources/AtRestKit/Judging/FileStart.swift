import AtRestFindings
import AtRestReading
import AtRestSupport

/// What the first bytes of a file show it to be.
struct FileStart: Sendable {
  let content: PlaceFacts.Content?
  let isText: Bool

  init(_ head: Bytes) {
    let isMachO = head.littleEndian(UInt32.self, at: 0) == 0xFEED_FACF
    if isMachO && head.littleEndian(UInt32.self, at: 12) == 4 {
      content = .coreDump
    } else {
      content = DeviceLog.starts(head) ? .deviceLog : nil
    }
    isText = head.looksLikeText
  }

  init?(of entry: Entry) {
    guard let head = try? entry.head(StoreWalker.keptStart) else { return nil }
    self = withExtendedLifetime(head) { FileStart(head.bytes) }
  }
}
