import AtRestModel
import AtRestSupport

/// What a reader has to go on when it is asked whether some bytes are its format.
package struct Probe {
  /// Ids and the words of URLs decode to values of at most this size, by the million.
  package static let longestShortValue = 23

  /// All of the content, or its start if it is too large to hold.
  package let bytes: Bytes
  /// Whether `bytes` is all of it.
  package let isComplete: Bool

  package init(bytes: Bytes, isComplete: Bool) {
    self.bytes = bytes
    self.isComplete = isComplete
  }
}

/// Turns the bytes of one format into located values. It knows nothing of what is being looked for.
///
/// A reader throws `ReadError` at damage, after handing over what it could. The sink then lists the gap and
/// searches the bytes for whatever else can be decoded.
package protocol FormatReader: Sendable {
  var format: Format { get }
  var signature: Signature { get }
  /// The suffixes of the files that belong to a file of this format, out of `Store.sidecarSuffixes`.
  var sidecarSuffixes: [String] { get }

  /// Asked of many values, so it should refuse quickly and without allocating.
  /// `store` is there only if the bytes are a whole file.
  func recognizes(_ probe: Probe, store: Store?) -> Bool
  /// False if it recognises no short value with this first byte, which spares it the question.
  func mayKnowShortValue(startingWith byte: UInt8) -> Bool
  func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws
}

extension FormatReader {
  package func mayKnowShortValue(startingWith byte: UInt8) -> Bool { true }
  package var sidecarSuffixes: [String] { [] }
}

/// Which values a reader is asked about.
package enum Signature: Equatable {
  /// Those that start with one of these bytes.
  case firstByte([UInt8])
  /// Whole files that no reader knows by their first byte.
  case anyFile
  /// Binary values that nothing else knows, for a format whose signature is not at its start.
  case anyBinary
  /// The same, for a format without a signature. Such a guess is never reported as damaged.
  case guess

  package static func firstCharacter(_ characters: String) -> Signature { .firstByte(Array(characters.utf8)) }
}

/// A reader that jumps about in its file, and so can take one of any size.
package protocol SeekingReader: FormatReader {
  func read(_ source: any ByteSource, store: Store?, with sink: ValueSink) throws
}

extension SeekingReader {
  package func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    try read(MemorySource(borrowing: bytes), store: store, with: sink)
  }
}

/// A reader that goes through its file once, and so can take one of any size, even out of a decompressor.
package protocol StreamingReader: FormatReader {
  func read(_ stream: any ByteStream, with sink: ValueSink) throws
}

extension StreamingReader {
  package func read(_ bytes: Bytes, store: Store?, with sink: ValueSink) throws {
    try read(SourceStream(MemorySource(borrowing: bytes)), with: sink)
  }
}

/// Knows what a file is from the files around it, as `Cache.db` knows the URL of a body in `fsCachedData`.
package protocol FileDescriber: Sendable {
  /// The steps to put before each trail in the file, or nil if it is not such a file.
  /// Asked only of files with something to report, so it may open their neighbours.
  func leadingSteps(for store: Store) -> [OwnedStep]?
  /// The key that the app stored the file's content under. Asked of every file, so it should refuse quickly.
  func key(of store: Store) -> String?
}

extension FileDescriber {
  package func key(of store: Store) -> String? { nil }
}
