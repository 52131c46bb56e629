import AtRestSupport
import CVectors

/// The classes of up to 64 bytes of text, as masks in which bit n stands for byte n.
struct ByteClasses {
  static let width = 64
  /// Blocks that start this far apart overlap enough for a run of 17 bytes to lie whole in one.
  static let stride = 48

  private let masks: atrest_classes

  @inline(__always) init(_ text: Bytes) {
    masks = atrest_classify(text.pointer, text.count)
  }

  var base64: UInt64 { masks.base64 }
  var hex: UInt64 { masks.hex }
}

extension UInt64 {
  /// The bits at which `length` ones in a row start. `length` is from 8 to 24.
  @inline(__always) func startsOfRuns(ofAtLeast length: Int) -> UInt64 {
    let two = self & self >> 1
    let four = two & two >> 2
    let eight = four & four >> 4
    return eight & eight &>> Swift.min(8, length - 8) & eight &>> (length - 8)
  }
}

extension Bytes {
  @inline(__always) var isUUID: Bool {
    count == 36 && self[8] == "-" && self[13] == "-" && self[18] == "-" && self[23] == "-"
      && ByteClasses(self).hex.nonzeroBitCount == 32
  }

  /// The first run of at least `length` bytes of a class, at or after `start`. `length` is from 8 to 17.
  @inline(__always)
  func firstRun(ofAtLeast length: Int, from start: Int, in mask: (ByteClasses) -> UInt64) -> Range<Int>? {
    var block = start
    while block &+ length <= count {
      let bits = mask(ByteClasses(from(block)))
      let first = bits.startsOfRuns(ofAtLeast: length).trailingZeroBitCount
      guard first < ByteClasses.width else {
        block &+= ByteClasses.stride
        continue
      }
      let runStart = block &+ first
      var end = runStart &+ (~(bits &>> first)).trailingZeroBitCount
      while end == block &+ ByteClasses.width {
        block = end
        end &+= (~mask(ByteClasses(from(block)))).trailingZeroBitCount
      }
      return runStart..<end
    }
    return nil
  }

  /// A place at or after `start`, a multiple of 8 further on, before which no eight aligned bytes are all printable.
  func skippingUnprintable(from start: Int) -> Int {
    let rest = from(start)
    return start &+ atrest_skip_unprintable(rest.pointer, rest.count)
  }

  /// The first double quote or backslash at or after `start`, or the end.
  @inline(__always) func nextQuote(from start: Int) -> Int {
    // Most keys end within one word. A byte of `x` is zero exactly where `(x - 1) & ~x` first sets a top bit.
    let (word, ones) = (littleEndian(UInt64.self, at: start), UInt64.max / 0xFF)
    let (quotes, backslashes) = (word ^ 0x22 * ones, word ^ 0x5C * ones)
    let found = ((quotes &- ones) & ~quotes | (backslashes &- ones) & ~backslashes) & ones << 7
    if found != 0 { return start &+ found.trailingZeroBitCount / 8 }
    let rest = from(start)
    return start &+ atrest_find_quote(rest.pointer, rest.count)
  }

  /// The first place at or after `start` where the header of compressed data may be.
  func nextStreamHeader(from start: Int) -> Int {
    let rest = from(start)
    return start &+ atrest_find_stream_header(rest.pointer, rest.count)
  }
}
