import AtRestDocuments
import AtRestReading
import AtRestSupport

/// A backup's keychain-backup.plist: for each class of item, an array of encrypted blobs.
enum KeychainBackup {
  private static let tables = [
    "genp": "generic password", "inet": "internet password", "cert": "certificate", "keys": "key", "idnt": "identity",
  ]

  static func read(_ bytes: Bytes, classKey: (Int) -> [UInt8]?) throws -> KeychainDump {
    try PropertyList(bytes).withRoot { root in
      let present = tables.sorted { $0.key < $1.key }.compactMap { table in root[table.key].map { (table.value, $0) } }
      guard root.kind == .dictionary, root.count == 0 || !present.isEmpty, present.allSatisfy({ $1.kind == .array })
      else { throw ReadError.damaged("not a keychain backup") }

      var (items, unreadable) = ([KeychainItem](), [String: Int]())
      // A binary plist can refer to one large row any number of times.
      var allowance = 4 * bytes.count
      for (itemClass, rows) in present {
        for row in rows.elements {
          do throws(KeychainBlob.Unreadable) {
            guard allowance > 0 else { throw .repeated }
            let blob = row["v_Data"]?.data ?? .empty
            allowance -= row.count + blob.count
            items.append(try KeychainBlob.item(in: blob, itemClass: itemClass, classKey: classKey))
          } catch {
            unreadable[error.rawValue, default: 0] += 1
          }
        }
      }
      return KeychainDump(items: items, unreadable: unreadable)
    }
  }
}
