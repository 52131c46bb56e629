import AtRestArchives
import AtRestReading
import AtRestSupport
import Foundation

/// Opens the members of a compressed tar from any thread and in any order, in few passes when the order is ascending.
///
/// A thread waits only for a cursor that is on its way, and the thread that moves one waits for nothing, so there can
/// be no deadlock. A cursor that streams a large member is out of the pool, and nobody waits for it.
final class CompressedTar: @unchecked Sendable {
  struct Capacity {
    var cacheBytes = 64 << 20
    /// A larger member is streamed.
    var memberBytes = ScratchMemory.windowSize
    /// Each holds a decompressor's window.
    var idleCursors = 8
    /// Between two points from which gzip can be resumed, until there are too many.
    var resumeSpacing = 512 << 10
  }

  private enum Claim {
    case cached(MemorySource)
    case cursor(TarCursor)
  }

  private let points: ResumePoints
  private let capacity: Capacity
  /// Where each member's stored bytes lie. It does not change after the listing.
  private var ranges: [Range<Int>] = []

  /// Guards everything below.
  private let condition = NSCondition()
  private var cache: MemberCache
  /// The least recently used comes first.
  private var cursors: [TarCursor] = []
  private var wasOpened: [Bool] = []
  /// How many threads are waiting for each member.
  private var waiters: [Int: Int] = [:]

  init(capacity: Capacity, points: ResumePoints) {
    self.capacity = capacity
    self.points = points
    cache = MemberCache(allowance: capacity.cacheBytes)
  }

  /// The first pass, which also fills the cache. It must end before any member is opened.
  func list(_ stream: any ByteStream, started: (TarMember) throws -> Void, listed: (TarMember) throws -> Void) throws {
    var kept: (buffer: ByteBuffer, reserve: MemberCache.Reserve?)?
    try TarArchive.forEachMember(in: .sequential(stream)) { member, data in
      try started(member)
      let size = member.storedSize
      guard member.kind == .file, size > 0, size <= capacity.memberBytes else { return }
      let reserve = MemberCache.Reserve(path: member.path).flatMap { cache.hasShare(in: $0, for: size) ? $0 : nil }
      guard cache.makeRoom(for: size, isUrgent: reserve != nil) else { return }
      let buffer = ByteBuffer(capacity: size)
      kept = (buffer, reserve)
      _ = try data.fill(buffer, to: size)
    } listed: { member in
      if let (buffer, reserve) = kept.take(), buffer.count == member.storedSize {
        cache.insert(MemorySource(owning: buffer), at: ranges.count, reserve: reserve)
      }
      ranges.append(member.dataOffset..<member.dataOffset + member.storedSize)
      wasOpened.append(false)
      try listed(member)
    }
  }

  /// The stored bytes of the member that was listed at this index.
  func open(_ index: Int) throws -> Content {
    guard !ranges[index].isEmpty else { return .seekable(MemorySource([])) }
    switch condition.withLock({ claim(index) }) {
    case .cached(let content):
      return .seekable(content)
    case .cursor(let cursor):
      do {
        return try open(index, with: cursor)
      } catch {
        update { cursors.removeAll { $0 === cursor } }
        throw error
      }
    }
  }

  private func isSmall(_ index: Int) -> Bool { ranges[index].count <= capacity.memberBytes }

  private func update<Value>(_ body: () -> Value) -> Value {
    condition.withLock {
      defer { condition.broadcast() }
      return body()
    }
  }

  /// Called with the lock held.
  private func claim(_ index: Int) -> Claim {
    wasOpened[index] = true
    while true {
      if let content = cache.deliver(index) { return .cached(content) }
      let behind = cursors.filter { $0.nextMember <= index && canServe($0, index) }
      let cursor = behind.max { $0.nextMember < $1.nextMember } ?? TarCursor(points)
      if cursor.target == nil {
        if behind.isEmpty { cursors.append(cursor) }
        cursor.target = index
        cursor.nextMember = firstMember(onTheWayTo: index, from: cursor.nextMember)
        return .cursor(cursor)
      }
      waiters[index, default: 0] += 1
      condition.wait()
      waiters[index] = waiters[index].flatMap { $0 > 1 ? $0 - 1 : nil }
    }
  }

  /// A cursor jumps to the last point before its target, unless that saves little: the members just before the target are
  /// about to be wanted.
  private func firstMember(onTheWayTo target: Int, from next: Int) -> Int {
    let point = points.last(upTo: ranges[target].lowerBound)
    guard point - ranges[next].lowerBound > capacity.resumeSpacing / 2 else { return next }
    return ranges.partitionPoint { $0.lowerBound >= point }
  }

  /// Whether the cursor is idle, will be idle before this member, or will cache it on its way.
  private func canServe(_ cursor: TarCursor, _ index: Int) -> Bool {
    guard let target = cursor.target else { return true }
    return target < index ? isSmall(target) : isSmall(index)
  }

  private func open(_ index: Int, with cursor: TarCursor) throws -> Content {
    while let passed = update({ nextWorthKeeping(for: cursor, before: index) }) {
      let content = try cursor.load(ranges[passed])
      update {
        cache.insert(content, at: passed)
        cursor.nextMember = passed + 1
      }
    }
    guard isSmall(index) else {
      try cursor.advance(to: ranges[index].lowerBound)
      update { cursors.removeAll { $0 === cursor } }
      return .sequential(MemberStream(of: self, index: index, cursor: cursor))
    }
    let content = try cursor.load(ranges[index])
    update {
      cache.insert(content, at: index)
      _ = cache.deliver(index)
      release(cursor, after: index)
    }
    return .seekable(content)
  }

  /// Passes over members until one should be cached. Called with the lock held.
  private func nextWorthKeeping(for cursor: TarCursor, before target: Int) -> Int? {
    while cursor.nextMember < target {
      let index = cursor.nextMember
      let isAwaited = waiters[index] != nil
      if isSmall(index), !ranges[index].isEmpty, !cache.contains(index), isAwaited || !wasOpened[index] {
        // Threads ask slightly out of order, so what lies just before the target is about to be wanted.
        let isNear = ranges[target].lowerBound - ranges[index].upperBound <= cache.allowance / 8
        if cache.makeRoom(for: ranges[index].count, isUrgent: isAwaited || isNear) { return index }
      }
      cursor.nextMember += 1
    }
    return nil
  }

  /// Called with the lock held.
  private func release(_ cursor: TarCursor, after index: Int) {
    (cursor.nextMember, cursor.target) = (index + 1, nil)
    cursors.removeAll { $0 === cursor }
    if index + 1 < ranges.count { cursors.append(cursor) }
    let idle = cursors.indices.filter { cursors[$0].target == nil }
    if idle.count > capacity.idleCursors { cursors.remove(at: idle[0]) }
  }

  /// A large member. It gives its cursor back at its end, or when it is dropped.
  private final class MemberStream: ByteStream {
    private let archive: CompressedTar
    private let index: Int
    private var cursor: TarCursor?
    private var remaining: Int
    private var failure: (any Error)?

    init(of archive: CompressedTar, index: Int, cursor: TarCursor) {
      self.archive = archive
      self.index = index
      self.cursor = cursor
      remaining = archive.ranges[index].count
    }

    deinit { giveBackCursor() }

    func read(into buffer: MutableBytes) throws -> Int {
      if let failure { throw failure }
      guard let cursor, buffer.count > 0 else { return 0 }
      do {
        let count = try cursor.read(into: buffer.upTo(remaining))
        remaining -= count
        if remaining == 0 { giveBackCursor() }
        return count
      } catch {
        (failure, self.cursor) = (error, nil)
        throw error
      }
    }

    private func giveBackCursor() {
      if let cursor = cursor.take() { archive.update { archive.release(cursor, after: index) } }
    }
  }
}
