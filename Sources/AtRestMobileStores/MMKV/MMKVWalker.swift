import AtRestReading
import AtRestSupport

/// Hands over the entries of an MMKV store, once they are in clear.
struct MMKVWalker {
  /// Bounds the work at each offset when looking for entries among leftovers.
  private static let leftoverKeyLengths = 2...255

  let sink: ValueSink
  /// Nil without the `.crc` file.
  let keysExpire: Bool?

  /// Reads the part in use, and returns whether entries fill it.
  /// `file` is the open value that it is a slice of, or empty.
  func readLog(_ data: Bytes, in file: Bytes) throws -> Bool {
    var latest: [Bytes: Int] = [:]
    let end = MMKVEntry.forEach(in: data) { latest[$0.key] = $0.end }
    func isLive(_ entry: MMKVEntry) -> Bool { latest[entry.key] == entry.end && !entry.value.isEmpty }
    try sink.live.keepingSpans(in: file) {
      includeEntries(of: data, where: isLive)
    } values: {
      _ = try MMKVEntry.forEach(in: data) { entry in
        try isLive(entry) ? read(entry) : sink.within(.deleted) { try read(entry) }
      }
    }
    guard end < data.count else { return true }
    if let cut = MMKVEntry(in: data, at: end), cut.hasTextKey {
      try sink.entry(.key("mmkv", cut.key)) { try sink.data(cut.anyString ?? cut.value) }
    } else {
      try sink.data(data.from(end))
    }
    return false
  }

  /// Includes each run of live entries in one piece.
  private func includeEntries(of data: Bytes, where isLive: (MMKVEntry) -> Bool) {
    var run = 0..<0
    func includeRun() {
      let origin = Value.Origin(offset: MMKVLayout.headerSize + run.lowerBound)
      sink.live.include(data.slice(run.lowerBound, run.upperBound), at: origin)
    }
    _ = MMKVEntry.forEach(in: data) { entry in
      if !isLive(entry) { includeRun() }
      run = (isLive(entry) ? run.lowerBound : entry.end)..<entry.end
    }
    includeRun()
  }

  /// Reads what lies past the part in use. A rewrite leaves the end of the old log there, from anywhere in an entry.
  func readLeftovers(_ bytes: Bytes) throws {
    let end = bytes.skipBack(from: bytes.count) { $0 == 0 }
    var (offset, unread) = (0, 0)
    while offset < end {
      guard let entry = MMKVEntry(in: bytes, at: offset), entry.end <= bytes.count,
        Self.leftoverKeyLengths.contains(entry.key.count),
        // Only these values can vouch for an entry that follows no other.
        offset == unread && offset > 0 || entry.anyString?.isEmpty == false || entry.value.starts(with: "bplist"),
        entry.hasTextKey
      else {
        offset += 1
        continue
      }
      try readUnused(bytes.slice(unread, offset))
      try read(entry)
      (offset, unread) = (entry.end, entry.end)
    }
    // Some of the zeros may belong to the data, as at the end of a gzip stream.
    if unread < end { try readUnused(bytes.slice(unread, end + 8)) }
  }

  private func readUnused(_ bytes: Bytes) throws {
    if !bytes.isEmpty { try sink.at(.position("mmkv", "unused space")) { try sink.data(bytes) } }
  }

  private func read(_ entry: MMKVEntry) throws {
    try sink.entry(.key("mmkv", entry.key)) {
      guard !entry.value.isEmpty else { return }
      let timeSize = endsInTime(entry) ? MMKVEntry.expirySize : 0
      let value = entry.value.upTo(entry.value.count - timeSize)
      try read(value, string: entry.string(trailing: timeSize))
      let expiry = entry.value.littleEndian(UInt32.self, at: value.count)
      if expiry != 0 { try sink.at(.part("mmkv", Bytes("expiry"))) { try sink.integer(expiry) } }
    }
  }

  private func endsInTime(_ entry: MMKVEntry) -> Bool {
    if let keysExpire { return keysExpire && entry.value.count > MMKVEntry.expirySize }
    return entry.string(trailing: MMKVEntry.expirySize)?.looksLikeText ?? false
  }

  /// Values carry no type, so each is taken for what its shape allows.
  private func read(_ value: Bytes, string: Bytes?) throws {
    if let string, !string.isEmpty {
      try sink.data(string)
      // One floating-point number in 256 starts with what could be a length.
      if !string.looksLikeText, let number = floatingPoint(value) { try sink.real(number) }
    } else if let number = integer(value) {
      try sink.integer(number)
    } else if let number = floatingPoint(value) {
      try sink.real(number)
    } else {
      try sink.data(value)
    }
  }

  private func integer(_ value: Bytes) -> Int64? {
    guard value.count <= 10, value.skip(from: 0, while: { $0 >= 0x80 }) == value.count - 1 else { return nil }
    var reader = ByteReader(value)
    return (try? reader.varint()).map(Int64.init(bitPattern:))
  }

  private func floatingPoint(_ value: Bytes) -> Double? {
    switch value.count {
    case 4: Double(Float(bitPattern: value.littleEndian(UInt32.self, at: 0)))
    case 8: Double(bitPattern: value.littleEndian(UInt64.self, at: 0))
    default: nil
    }
  }
}
