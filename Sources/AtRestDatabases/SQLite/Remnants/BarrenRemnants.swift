import AtRestReading
import AtRestSupport

/// The cells and the stretches of free space that came to nothing, so that their next copies need not be read.
///
/// A log holds a page again for every change to it, with all the rows that did not change. Whatever gave a finding is
/// read each time, since a report counts its copies.
final class BarrenRemnants {
  /// By a hash that has a random key, so that no input can be made to collide. With what reading them returned.
  private var results: [Int: Bool] = [:]

  /// Calls `read`, unless these bytes have come to nothing in the same `setting`. Its result is not final for bytes
  /// that lead to others, which may differ from copy to copy.
  func read(
    _ bytes: Bytes, in setting: some Hashable, on sieve: Sieve?, with sink: ValueSink,
    _ read: () throws -> (result: Bool, isFinal: Bool)
  ) throws -> Bool {
    guard let sieve, !sieve.hasCandidate, let before = sink.yield else { return try read().result }
    var hasher = Hasher()
    hasher.combine(setting)
    bytes.hash(into: &hasher)
    let key = hasher.finalize()
    if let result = results[key] { return result }
    let (result, isFinal) = try read()
    if isFinal && sink.yield == before { results[key] = result }
    return result
  }
}
