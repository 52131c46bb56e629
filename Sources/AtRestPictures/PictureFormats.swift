import AtRestReading

/// The readers whose text another program extracts.
package enum PictureFormats {
  package static func readers(everyPicture: Bool) -> [any FormatReader] {
    [PictureReader(readsEveryPicture: everyPicture), PDFReader()]
  }
}
