/// A picture file whose size is known before anything is decoded, so that a caller can refuse a large one.
package protocol BitmapFile {
  var width: Int { get }
  var height: Int { get }

  /// Red, green, blue and alpha, row by row. `warn` is told of a flaw that may have cost some of them.
  func pixels(warn: (String) -> Void) throws(CodecError) -> [UInt8]
}
