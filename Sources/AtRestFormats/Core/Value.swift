import AtRestSupport

/// Borrowed bytes that a reader found, at the place that the trail names.
package struct Value {
  package enum Kind: UInt8, Sendable {
    /// Known to be text, in UTF-8.
    case text
    /// Anything: text or binary, to be told by content.
    case bytes
    /// A number, written out in decimal.
    case number
    /// A dictionary key or a file name.
    case key
    /// A line of text read from a picture, in which look-alike characters may be confused.
    case ocr
  }

  /// Where bytes lie in a file or in a stream that comes in pieces.
  package struct Origin {
    /// The name of the file on disk that holds these very bytes, or empty.
    package var file = Bytes.empty
    package var offset = 0
    package var line = 1

    package init(file: Bytes = .empty, offset: Int = 0, line: Int = 1) {
      self.file = file
      self.offset = offset
      self.line = line
    }
  }

  package var bytes: Bytes
  package var kind: Kind
  /// Says that these bytes were copied, in one piece, from the value being read or its sidecars, which have been
  /// searched. A slice of that value needs no such flag: it is known by its address.
  package var isCopyOfSearchedBytes: Bool
  /// Says that this is the enclosing value with its escapes resolved, so a match that both hold belongs to that one.
  package var isRewriteOfEnclosingValue = false
  package var origin: Origin

  package init(_ bytes: Bytes, _ kind: Kind, isCopyOfSearchedBytes: Bool = false, origin: Origin = Origin()) {
    self.bytes = bytes
    self.kind = kind
    self.isCopyOfSearchedBytes = isCopyOfSearchedBytes
    self.origin = origin
  }

  package var isText: Bool { kind != .bytes || bytes.looksLikeText }
}

/// Receives the values of a store. Values nest: all that is decoded from one comes between its `open` and `close`.
package protocol ValueVisitor: AnyObject {
  /// Whether numbers are worth writing out.
  var wantsNumbers: Bool { get }
  /// Whether `leaf` is worth calling.
  var wantsLeaves: Bool { get }
  /// Whether it must hear even of a value that lies in bytes where it found nothing.
  var wantsEveryValue: Bool { get }
  /// Whether nothing was found in the value that was opened last.
  var isOpenValueClean: Bool { get }
  /// The most bytes that one match can span.
  var longestMatch: Int { get }

  /// A quick test of bytes that can be decoded no further. If it fails, they are not handed over.
  func mayWant(_ bytes: Bytes) -> Bool
  /// Starts a value, and returns a handle for it unless it needs no `close`.
  func open(_ value: Value, in traversal: Traversal) -> Int?
  /// Adds more raw bytes to an open value: a sidecar, or the next piece of a large file.
  /// With a `seam`, only a match that crosses that offset is new.
  func include(_ raw: Value, seam: Int?, inValue handle: Int)
  /// Says that no reader knows the open value's format, before it is searched for encoded runs.
  func leaf(_ value: Value, in traversal: Traversal)
  /// Says that the reader has handed over all that is live, so whatever else the value holds was deleted.
  func liveValuesAreComplete(inValue handle: Int)
  func close(in traversal: Traversal)

  /// A visitor for one part of the open value, to run on another thread. Handle 0 stands for that value in it.
  func fork() -> any ValueVisitor
  /// Takes in what a fork saw. Forks are joined in the order of their parts.
  func join(_ fork: any ValueVisitor)
}

/// A visitor that only looks at leaves needs none of these.
extension ValueVisitor {
  package var wantsEveryValue: Bool { true }
  package var isOpenValueClean: Bool { false }
  package func mayWant(_ bytes: Bytes) -> Bool { true }
  package func open(_ value: Value, in traversal: Traversal) -> Int? { nil }
  package func include(_ raw: Value, seam: Int?, inValue handle: Int) {}
  package func liveValuesAreComplete(inValue handle: Int) {}
  package func close(in traversal: Traversal) {}
}
