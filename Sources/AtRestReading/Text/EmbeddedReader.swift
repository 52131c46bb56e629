import AtRestSupport

/// A reader of compressed data that the carver may find behind an app's own header.
/// `atrest_find_stream_header` must know the first two bytes of its magic.
package protocol EmbeddedReader: FormatReader {
  /// Reads the data that `bytes` start with. Returns its length, or 0 if it has no proper end.
  func read(startOf bytes: Bytes, with sink: ValueSink) throws -> Int
}
