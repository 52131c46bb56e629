import AtRestReading
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestSources

@Suite struct KeychainBackupTests {
  private let key = [UInt8](repeating: 7, count: 32)

  private func read(_ blobs: [[UInt8]], table: String = "genp") throws -> KeychainDump {
    let file = PlistValue.dictionary([(table, .array(blobs.map { ["v_Data": .data($0)] }))])
    return try FuzzCorpus.add(file.binary, as: "keychain-backup").withBytes {
      try KeychainDump(backupFile: $0) { (6...8).contains($0) ? key : nil }
    }
  }

  private func hex(_ digits: String) throws -> [UInt8] {
    let bytes = digits.withBytes(\.decodedHexDump)
    return try #require(bytes)
  }

  @Test func decryptsGCMWithAnEmptyIV() throws {
    let wrapped = try #require(AES.wrap(Array(0..<32), with: key))
    let sealed = try hex("c14f46be46bfe9bae297ef504cc4555c60ddc7a7 9d16529e9a0fa87c9d6fd9f3a76da3d2")
    let dump = try read([hex("03000000 27000000 28000000") + wrapped + sealed])
    #expect(dump.items.map(\.summary) == [["data=canary"]])
    #expect(dump.items.first?.accessibility == .afterFirstUnlock)
  }

  @Test func readsAttributes() throws {
    let secret = String(repeating: "s", count: 300)
    let fields = [
      "v_Data": secret, "agrp": "AB12CD34EF.com.example.bank", "pdmn": "dk", "acct": "ann", "srvr": "example.com",
      "labl": "", "tomb": "1", "sync": "1", "sha1": "digest",
    ]
    let dump = try read([keychainBlob(keyClass: 6, classKey: key, fields: fields)], table: "inet")
    let item = try #require(dump.items.first)
    #expect(item.summary == ["account=ann", "server=example.com", "data=\(secret)"])
    #expect(item.itemClass == "internet password" && item.owner == "com.example.bank")
    #expect(item.accessibility == .always && item.isDeleted && item.isSynchronizable && item.accessControl == nil)
  }

  @Test func readsVersion2AndTheFixedIV() throws {
    let plist: PlistValue = ["v_Data": .data("old".bytes), "svce": "zoë", "sync": 1]
    let der = derElement(0x31, derElement(0x30, derElement(0x0C, "gena".bytes) + derElement(0x04, "new".bytes)))
    let counter = try hex("1ea05ca9982e87dcf145e824 00000002")
    let dump = try read([
      keychainBlob(version: 2, keyClass: 6, classKey: key, payload: plist.binary),
      keychainBlob(version: 0x8000_0003, keyClass: 6, classKey: key, payload: der, counter: counter),
    ])
    #expect(dump.items.map(\.summary) == [["data=old", "service=zoë"], ["generic=new"]])
    #expect(dump.items.map(\.isSynchronizable) == [true, false])
  }

  @Test func countsWhatCannotBeRead() throws {
    let dump = try read([
      keychainBlob(keyClass: 9, classKey: key, fields: [:]),
      keychainBlob(keyClass: 11, classKey: key, fields: [:]),
      keychainBlob(keyClass: 6, classKey: Array(0..<32), fields: [:]),
      keychainBlob(version: 6, keyClass: 6, classKey: key, payload: []),
      keychainBlob(version: 7, keyClass: 6, classKey: key, payload: []),
      keychainBlob(keyClass: 6, classKey: key, payload: hex("3188 ffffffffffffffff")),
    ])
    #expect(dump.items.isEmpty)
    #expect(
      dump.losses == [
        "1 are damaged", "1 are in an unsupported format", "2 are tied to the device", "1 are under access control",
        "1 have a key that the backup's keys do not open",
      ])
  }

  @Test func everyTruncationIsCounted() throws {
    let blob = keychainBlob(keyClass: 6, classKey: key, fields: ["v_Data": "canary"])
    #expect(try read(blob.indices.map { Array(blob[..<$0]) }).losses == ["\(blob.count) are damaged"])
  }

  @Test(arguments: ["junk".bytes, PlistValue.array([1]).binary, PlistValue.dictionary([("genp", 1)]).binary])
  func rejectsOtherFiles(bytes: [UInt8]) {
    #expect(throws: ReadError.self) { try bytes.withBytes { try KeychainDump(backupFile: $0) { _ in nil } } }
  }

  @Test(arguments: ["apple", "lockdownds.example", "group.com.example", ""])
  func keepsAGroupWithoutATeam(group: String) {
    #expect(KeychainItem(itemClass: "key", accessGroup: group).owner == group)
  }
}

extension KeychainItem {
  var summary: [String] { fields.map { "\($0.name)=\(text(of: $0.name) ?? $0.value.hex)" } }
}

extension KeychainDump {
  var losses: [String] { unreadable.map { "\($0.count) \($0.cause)" } }
}
