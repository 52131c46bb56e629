/// Bounds on the work that one file may cause. They count work, never time, so results do not vary between runs.
public struct Limits: Sendable, Hashable {
  /// How many formats and encodings may be nested in one another.
  public var layers = 64
  /// How many bytes any file may expand to, whatever its size.
  public var decodedBytesFloor = 256 << 20
  /// How many more bytes it may expand to for each of its own. Deflate reaches 1,032 at most.
  public var expansionRatio = 1100
  /// How many bytes may be held in memory for a format that has to be read whole.
  public var bufferBytes = 128 << 20
  /// A multiple of the work that the search for one app's keys may take.
  public var keyEffort = 1

  public init() {}
}
