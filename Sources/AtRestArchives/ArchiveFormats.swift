import AtRestReading

/// The readers of archives and compressed data.
package enum ArchiveFormats {
  package static let tar: [any FormatReader] = [TarReader.files, TarReader.values]
  package static let compressed: [any FormatReader] = [
    ZipReader(), XZReader(), LZMAReader(), Bzip2Reader(), ZstdReader(), LZFSEReader(), AppleLZ4Reader(),
    LZ4FrameReader(), MozillaLZ4Reader(), XlogReader(),
  ]
  package static let lzString: [any FormatReader] = [
    LZStringReader.unicode, LZStringReader.base64, LZStringReader.webStorage, LZStringReader.binary,
  ]
}
