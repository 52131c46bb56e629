/// The readers that the text decoders and the carver need too.
package enum TextFormats {
  package static let json: [any FormatReader] = [JSONReader()]
  package static let encodings: [any FormatReader] = [MarkedTextReader(), WideTextReader()]
  package static let deflate: [any FormatReader] = [GzipReader(), ZlibReader(), RawDeflateReader()]
}
