import AtRestReading

/// The readers of property lists, markup and serialised records.
package enum DocumentFormats {
  package static let withSignature: [any FormatReader] = [
    BinaryPlistReader(), XMLPlistReader(),
    MarkupReader(),
    OpenStepReader.values, OpenStepReader.files,
    BinaryCookiesReader(),
    MultipartReader(),
  ]
  package static let bson: [any FormatReader] = [BSONReader()]
  package static let byShape: [any FormatReader] = [
    PrivateKeyReader(),
    MessagePackReader.binary, MessagePackReader.textLike,
    ProtobufReader.binary, ProtobufReader.textLike,
  ]
  package static let describers: [any FileDescriber] = [AsyncStorageDescriber()]
}
