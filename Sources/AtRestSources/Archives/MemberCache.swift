import AtRestReading
import AtRestSupport

/// The content of an archive's small members, within a fixed allowance. Its owner does the locking.
struct MemberCache {
  /// Files that are opened out of order, and so are kept for good as far as their share goes.
  enum Reserve {
    case descriptive, sidecar

    init?(path: String) {
      let name = path.lastPathPart
      if name.hasPrefix("._") || name.hasPrefix("Manifest.") || name.hasSuffix("metadata.plist")
        || name.hasSuffix("Metadata.plist") || name.hasSuffix("Info.plist") || name == "Status.plist"
      {
        self = .descriptive
      } else if Store.sidecarSuffixes.contains(where: name.hasSuffix) {
        self = .sidecar
      } else {
        return nil
      }
    }
  }

  private enum State { case reserved, waiting, delivered }

  /// What keeping a member costs besides its bytes.
  private static let overhead = 192

  let allowance: Int
  private var slots: [Int: (content: MemorySource, state: State)] = [:]
  /// Oldest first. A member that has since changed its state is passed over.
  private var queues: [State: ArraySlice<Int>] = [:]
  private var (used, usedByDelivered) = (0, 0)
  private var usedByReserve: [Reserve: Int] = [:]

  init(allowance: Int) {
    self.allowance = allowance
  }

  func contains(_ index: Int) -> Bool { slots[index] != nil }

  /// A member that has been delivered is among the first to go.
  mutating func deliver(_ index: Int) -> MemorySource? {
    guard let (content, state) = slots[index] else { return nil }
    if state == .waiting {
      slots[index]?.state = .delivered
      queues[.delivered, default: []].append(index)
      usedByDelivered += content.size + Self.overhead
    }
    return content
  }

  func hasShare(in reserve: Reserve, for size: Int) -> Bool {
    usedByReserve[reserve, default: 0] + size + Self.overhead <= allowance / 8 * (reserve == .descriptive ? 3 : 2)
  }

  /// Only an urgent member displaces those that are still waiting or were just delivered.
  mutating func makeRoom(for size: Int, isUrgent: Bool) -> Bool {
    while used + size + Self.overhead > allowance {
      if usedByDelivered > allowance / 8, evictOldest(.delivered) { continue }
      guard isUrgent, evictOldest(.waiting) || evictOldest(.delivered) else { return false }
    }
    return true
  }

  mutating func insert(_ content: MemorySource, at index: Int, reserve: Reserve? = nil) {
    guard !contains(index), makeRoom(for: content.size, isUrgent: true) else { return }
    slots[index] = (content, reserve == nil ? .waiting : .reserved)
    used += content.size + Self.overhead
    if let reserve {
      usedByReserve[reserve, default: 0] += content.size + Self.overhead
    } else {
      queues[.waiting, default: []].append(index)
    }
  }

  private mutating func evictOldest(_ state: State) -> Bool {
    while let index = queues[state]?.popFirst() {
      guard let slot = slots[index], slot.state == state else { continue }
      slots[index] = nil
      used -= slot.content.size + Self.overhead
      if state == .delivered { usedByDelivered -= slot.content.size + Self.overhead }
      return true
    }
    return false
  }
}
