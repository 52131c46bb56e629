import AtRestReading

/// The readers of the stores that apps bring along in place of SQLite.
package enum MobileStoreFormats {
  package static let realm: [any FormatReader] = [RealmReader.lookalikes, RealmReader.files, RealmReader.values]
  package static let levelDB: [any FormatReader] = [
    LevelDBLogReader(), LevelDBTableReader.files, LevelDBTableReader.startingWithZstd,
  ]
  package static let keyValue: [any FormatReader] = [MMKVReader(), HiveReader(), SembastReader()]
}
