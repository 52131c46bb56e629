import AtRestSupport

/// Makes the files of a Finder backup.
package struct BackupBuilder {
  private struct File {
    let domain: String
    let path: String
    let content: [UInt8]?
    let protection: Int
    let recordedSize: Int
  }

  private let password: String?
  private var files: [File] = []
  /// SQL to run on the manifest once it is filled.
  package var manifestChanges = ""
  /// Whether to write an encrypted backup as another tool leaves it after decrypting.
  package var isDecrypted = false

  package init(password: String? = nil) {
    self.password = password
  }

  package static func classKey(_ number: Int) -> [UInt8] { Digest.sha256.hash("class \(number)") }

  /// Where a file's content is kept.
  package static func storedPath(_ domain: String, _ path: String) -> String {
    let id = Digest.sha1.hash("\(domain)-\(path)").hex
    return "\(id.prefix(2))/\(id)"
  }

  /// Without content, the manifest has a row whose file is absent.
  package mutating func add(
    _ domain: String, _ path: String, _ content: [UInt8]?, protection: Int = 3, size: Int? = nil
  ) {
    files.append(
      File(
        domain: domain, path: path, content: content, protection: protection, recordedSize: size ?? content?.count ?? 9)
    )
  }

  package func build() throws -> [String: [UInt8]] {
    var output: [String: [UInt8]] = [:]
    var sql = "CREATE TABLE Files(fileID TEXT PRIMARY KEY, domain TEXT, relativePath TEXT, flags INTEGER, file BLOB);"
    for file in files {
      let stored = Self.storedPath(file.domain, file.path)
      let sealed = seal(file.content ?? [], protection: file.protection)
      if file.content != nil { output[stored] = sealed.content }
      let record = PlistValue.keyedArchive(objects: [
        [
          "$class": .uid(2), "LastModified": 1_700_000_000, "Size": .integer(file.recordedSize),
          "ProtectionClass": .integer(file.protection),
          "EncryptionKey": .uid(password == nil ? 0 : 3),
        ],
        .classDescription("MBFile"), ["NS.data": .data(sealed.key), "$class": .uid(4)],
        .classDescription("NSMutableData"),
      ])
      sql +=
        "INSERT INTO Files VALUES ('\(stored.dropFirst(3))', '\(file.domain)', '\(file.path)', 1, \(record.binary.sqlLiteral));"
    }
    let manifest = seal(try SQLiteBuilder(sql + manifestChanges).database, protection: 4)
    output["Manifest.db"] = manifest.content
    let description: PlistValue =
      password.map {
        ["IsEncrypted": true, "ManifestKey": .data(manifest.key), "BackupKeyBag": .data(Self.keybag($0))]
      }
      ?? ["IsEncrypted": false]
    output["Manifest.plist"] = description.binary
    if password == nil { FuzzCorpus.add(output.sorted { $0.key < $1.key }.map { ($0, $1) }, as: "backup") }
    return output
  }

  private func seal(_ plain: [UInt8], protection: Int) -> (content: [UInt8], key: [UInt8]) {
    guard password != nil else { return (plain, []) }
    let key = ("file".bytes + plain).withBytes(Digest.sha256.hash)
    let padding = 16 - plain.count % 16
    let sealed = AES(.cbc, key: key, encrypting: true)?.transformed(
      plain + Array(repeating: UInt8(padding), count: padding))
    let wrapped = AES.wrap(key, with: Self.classKey(protection)) ?? []
    return (isDecrypted ? plain : sealed ?? [], UInt32(protection).littleEndianBytes + wrapped)
  }

  private static func keybag(_ password: String) -> [UInt8] {
    func item(_ tag: String, _ value: [UInt8]) -> [UInt8] { tag.bytes + UInt32(value.count).bigEndianBytes + value }
    func item(_ tag: String, _ number: Int) -> [UInt8] { item(tag, UInt32(number).bigEndianBytes) }
    let stretched = Digest.sha256.deriveKey(from: password.bytes, salt: "outer".bytes, iterations: 50)
    let master = Digest.sha1.deriveKey(from: stretched, salt: "inner".bytes, iterations: 20)
    let header = [
      item("UUID", 0), item("SALT", "inner".bytes), item("ITER", 20), item("DPIC", 50), item("DPSL", "outer".bytes),
    ]
    let classes = (1...11).flatMap { number in
      [
        item("UUID", number), item("CLAS", number), item("WRAP", number > 8 ? 3 : 2),
        item("WPKY", AES.wrap(classKey(number), with: master) ?? []),
      ]
    }
    return FuzzCorpus.add(Array((header + classes).joined()), as: "keychain-backup")
  }
}

extension ZipBuilder {
  /// An archive of these files, each under `prefix`.
  package init(_ files: [String: [UInt8]], prefix: String = "") {
    self.init()
    for (path, bytes) in files.sorted(by: { $0.key < $1.key }) { add(prefix + path, bytes) }
  }
}
