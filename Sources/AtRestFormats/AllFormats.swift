import AtRestArchives
import AtRestDatabases
import AtRestDocuments
import AtRestMobileStores
import AtRestPictures
import AtRestReading

/// The formats that can be read. A new one needs a line in its family's list, and nothing else outside its own folder.
extension FormatRegistry {
  package static let standard = FormatRegistry(readers: allReaders(everyPicture: false), describers: describers)
  package static let readingEveryPicture = FormatRegistry(
    readers: allReaders(everyPicture: true), describers: describers, readsEveryPicture: true)
  /// For a second look at files whose pictures have been read already.
  package static let withoutPrograms = FormatRegistry(
    readers: standard.readers.filter { !$0.format.traits.contains(.needsProgram) }, describers: describers)

  /// Where two readers could know the same bytes, the one with the firmer test comes first.
  private static func allReaders(everyPicture: Bool) -> [any FormatReader] {
    let groups: [[any FormatReader]] = [
      MobileStoreFormats.realm,
      ArchiveFormats.tar,
      MobileStoreFormats.levelDB,
      DatabaseFormats.webKit,
      MobileStoreFormats.keyValue,
      DatabaseFormats.sqlite,
      TextFormats.json,
      DocumentFormats.withSignature,
      DocumentFormats.bson,
      TextFormats.encodings,
      PictureFormats.readers(everyPicture: everyPicture),
      ArchiveFormats.compressed,
      TextFormats.deflate,
      DocumentFormats.byShape,
      ArchiveFormats.lzString,
    ]
    return Array(groups.joined())
  }

  private static let describers = DatabaseFormats.describers + DocumentFormats.describers
}
