import AtRestModel
import AtRestReading
import AtRestSupport

/// A box of Flutter's Hive: a log of frames, in which the last frame for a key wins.
struct HiveReader: FormatReader {
  /// How many frames are looked at to tell what a file is.
  private static let sampledFrames = 4

  let format = Format("Hive", .database)
  var signature: Signature { .anyFile }

  func recognizes(_ probe: Probe, store: Store?) -> Bool {
    guard let first = HiveFrame(in: probe.bytes, at: 0) else { return false }
    let frames = Self.sample(of: probe.bytes)
    if frames.contains(where: { $0.isIntact() }) { return true }
    // With no checksum to go by, it takes the name or a shape that leaves no doubt.
    if let path = store?.path, path.hasSuffix(".hive") || path.hasSuffix(".hivec") {
      return first.hasTextKey || Self.areEncrypted(frames)
    }
    guard Self.areEncrypted(frames) else { return false }
    return frames.count(where: \.isWhole) > 1 || (first.hasTextKey && first.end == store?.main.size)
  }

  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    let hasKeyedChecksums = Self.areEncrypted(Self.sample(of: bytes))
    let isEncrypted = try hasKeyedChecksums || Self.isEncryptedUnderPlainChecksums(bytes, paying: sink)
    let cipher = isEncrypted ? try cipher(for: bytes, with: sink) : nil
    // Plain checksums leave some doubt, so without a key the values are still searched as they are.
    let isReadable = cipher != nil || !hasKeyedChecksums
    let seed = cipher?.checksumSeed
    var walker = HiveWalker(sink: sink)
    func read(_ frame: HiveFrame) throws {
      try at(frame.key, with: sink) {
        guard !frame.value.isEmpty, isReadable else { return }
        guard let cipher else { return try walker.read(frame.value) }
        try sink.memory.withBuffer { plain in
          cipher.decrypt(frame.value, into: plain)
          try sink.visit(Value(plain.bytes, .bytes)) { try walker.read(plain.bytes) }
        }
      }
    }

    // A frame with a wrong checksum may have a wrong key, so it replaces no other.
    var latest: [HiveFrame.Key: Int] = [:]
    var (end, isIntact) = (0, true)
    for frame in HiveFrame.all(in: bytes) {
      let isSound = isReadable ? seed.map(frame.isIntact) == true || frame.isIntact() : frame.isWhole
      if isSound { latest[frame.key] = frame.end } else { isIntact = false }
      end = frame.end
    }
    func isLive(_ frame: HiveFrame) -> Bool { !frame.isRemoval && frame.end >= latest[frame.key] ?? 0 }
    try sink.live.keepingSpans(in: bytes) {
      for frame in HiveFrame.all(in: bytes) where isLive(frame) {
        sink.live.include(bytes.slice(frame.start, frame.end), at: Value.Origin(offset: frame.start))
      }
    } values: {
      for frame in HiveFrame.all(in: bytes) {
        try isLive(frame) ? read(frame) : sink.within(.deleted) { try read(frame) }
      }
    }
    if end < bytes.count { try sink.data(bytes.from(end)) }
    if !isIntact || end != bytes.count {
      sink.report(.damaged("Hive: a frame is cut short or fails its checksum"))
    } else if isReadable {
      sink.live.valuesAreComplete()
    }
  }

  private static func sample(of file: Bytes) -> [HiveFrame] { Array(HiveFrame.all(in: file).prefix(sampledFrames)) }

  private static func areEncrypted(_ frames: [HiveFrame]) -> Bool {
    frames.contains(where: \.looksEncrypted)
      && frames.allSatisfy { !$0.isIntact() && ($0.looksEncrypted || $0.isRemoval || !$0.isWhole) }
  }

  /// The IsolatedHive of Hive CE 2.11 to 2.17 leaves the key out of its checksums, so only the values can tell.
  private static func isEncryptedUnderPlainChecksums(_ file: Bytes, paying sink: ValueSink) throws -> Bool {
    let frames = Array(HiveFrame.all(in: file).lazy.filter { $0.isWhole && !$0.isRemoval }.prefix(4 * sampledFrames))
    guard frames.allSatisfy(\.looksEncrypted) else { return false }
    var schema = HiveSchema()
    return try frames.contains { try !$0.startsWithALength && !schema.fit($0.value, paying: sink) }
  }

  private func cipher(for file: Bytes, with sink: ValueSink) throws -> HiveCipher? {
    let lock = StoreLock(keyLengths: [HiveCipher.keyLength], opens: HiveLock(file).opens)
    guard let key = sink.files.key(for: lock, appearance: "an encrypted Hive box") else { return nil }
    guard lock.opens(key) else { throw ReadError(.encrypted, "the key does not open it") }
    return HiveCipher(key)
  }

  private func at(_ key: HiveFrame.Key, with sink: ValueSink, _ body: () throws -> Void) throws {
    switch key {
    case .name(let name):
      try sink.entry(.key("hive", name), body)
    case .number(let number):
      // Most are counted up by Hive, like row numbers, but an app may use an id of its own.
      try sink.at(.position("hive", "key", Int(number))) {
        try sink.integer(number)
        try body()
      }
    }
  }
}
