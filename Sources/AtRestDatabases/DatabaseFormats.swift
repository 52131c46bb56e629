import AtRestReading

/// The readers of SQLite, of what is built on it, and of WebKit's stores.
package enum DatabaseFormats {
  package static let webKit: [any FormatReader] = [NetworkCacheReader(), CacheStorageReader()]
  package static let sqlite: [any FormatReader] = [
    SQLCipherReader.couchbase, SQLCipherReader.salted, SQLCipherReader.plainHeader, SQLCipherLogReader(),
    SQLiteReader(), SQLiteLogReader(),
  ]
  package static let describers: [any FileDescriber] = [
    CachedBodyDescriber(), CoreDataFileDescriber(), IndexedDBBlobDescriber(), CacheBodyDescriber(),
  ]
}
