import AtRestReading
import AtRestSupport
import CSQLite

/// A read-only SQLite VFS whose only file is an image. It must outlive the connection that it opens.
final class ImageFileSystem {
  private struct File {
    var base: sqlite3_file
    var system: Unmanaged<ImageFileSystem>
  }

  /// The statistics take a global lock for each allocation. This does nothing if the host has started SQLite.
  private static let configuration = atrest_sqlite_disable_memory_statistics()

  /// Why the last read failed, which SQLite can only pass on as a code.
  private(set) var failure: (any Error)?
  private let image: SQLiteImage
  private let database: ReadAhead
  private let vfs = UnsafeMutablePointer<sqlite3_vfs>.allocate(capacity: 1)
  private let methods = UnsafeMutablePointer<sqlite3_io_methods>.allocate(capacity: 1)

  init(_ image: SQLiteImage) {
    _ = Self.configuration
    self.image = image
    database = ReadAhead(image.files.database)
    methods.initialize(to: Self.fileMethods())
    // The default one supplies time and randomness.
    vfs.initialize(to: sqlite3_vfs_find(nil)?.pointee ?? sqlite3_vfs())
    vfs.pointee.szOsFile = Int32(MemoryLayout<File>.size)
    vfs.pointee.pAppData = Unmanaged.passUnretained(self).toOpaque()
    vfs.pointee.xOpen = { vfs, _, file, flags, grantedFlags in
      file?.pointee.pMethods = nil
      guard flags & SQLITE_OPEN_MAIN_DB != 0, let file, let context = vfs?.pointee.pAppData else {
        return SQLITE_CANTOPEN
      }
      let system = Unmanaged<ImageFileSystem>.fromOpaque(context)
      let base = sqlite3_file(pMethods: system.takeUnretainedValue().methods)
      UnsafeMutableRawPointer(file).storeBytes(of: File(base: base, system: system), as: File.self)
      grantedFlags?.pointee = SQLITE_OPEN_READONLY
      return SQLITE_OK
    }
    vfs.pointee.xDelete = { _, _, _ in SQLITE_READONLY }
    vfs.pointee.xAccess = { _, _, _, exists in
      exists?.pointee = 0
      return SQLITE_OK
    }
    vfs.pointee.xFullPathname = { _, _, _, path in
      path?.update(from: "image", count: 6)
      return SQLITE_OK
    }
  }

  deinit {
    vfs.deallocate()
    methods.deallocate()
  }

  /// The VFS is registered only while it opens, so no other user of SQLite in the process meets it.
  func openConnection() throws -> OpaquePointer {
    try "atrest-\(UInt(bitPattern: vfs))".withCString { name in
      vfs.pointee.zName = name
      sqlite3_vfs_register(vfs, 0)
      defer {
        sqlite3_vfs_unregister(vfs)
        vfs.pointee.zName = nil
      }
      var connection: OpaquePointer?
      let flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE
      let status = sqlite3_open_v2("image", &connection, flags, name)
      if status == SQLITE_OK, let connection { return connection }
      sqlite3_close(connection)
      throw failure ?? ReadError(status: status)
    }
  }

  private static func owner(of file: UnsafeMutablePointer<sqlite3_file>?) -> ImageFileSystem? {
    UnsafeRawPointer(file)?.load(as: File.self).system.takeUnretainedValue()
  }

  private static func fileMethods() -> sqlite3_io_methods {
    var methods = sqlite3_io_methods()
    methods.iVersion = 1
    methods.xRead = { file, buffer, count, offset in
      guard let system = ImageFileSystem.owner(of: file), let buffer else { return SQLITE_IOERR }
      do {
        try system.image.read(
          at: Int(offset), into: MutableBytes(start: buffer, count: Int(count)), using: system.database)
        return SQLITE_OK
      } catch {
        system.failure = error
        return SQLITE_IOERR
      }
    }
    methods.xFileSize = { file, size in
      size?.pointee = sqlite3_int64(ImageFileSystem.owner(of: file)?.image.size ?? 0)
      return SQLITE_OK
    }
    methods.xCheckReservedLock = { _, isLocked in
      isLocked?.pointee = 0
      return SQLITE_OK
    }
    methods.xDeviceCharacteristics = { _ in SQLITE_IOCAP_IMMUTABLE }
    methods.xClose = { _ in SQLITE_OK }
    methods.xWrite = { _, _, _, _ in SQLITE_READONLY }
    methods.xTruncate = { _, _ in SQLITE_READONLY }
    methods.xSync = { _, _ in SQLITE_OK }
    methods.xLock = { _, _ in SQLITE_OK }
    methods.xUnlock = { _, _ in SQLITE_OK }
    methods.xFileControl = { _, _, _ in SQLITE_NOTFOUND }
    methods.xSectorSize = { _ in 512 }
    return methods
  }
}

extension ReadError {
  /// Uses the text of the code, since SQLite's own message can quote the schema.
  init(status: Int32) {
    switch status {
    case SQLITE_INTERRUPT: self.init(.limit, "a query takes more work than the database's size can explain")
    case SQLITE_TOOBIG, SQLITE_NOMEM: self.init(.limit, String(cString: sqlite3_errstr(status)))
    case SQLITE_ERROR: self.init(.damaged, "the database lacks a table or column that was expected")
    default: self.init(.damaged, String(cString: sqlite3_errstr(status)))
    }
  }
}
