import AtRestModel
import AtRestSources
import AtRestSupport
import TestSupport
import Testing

@Suite struct KeychainToolOutputTests {
  private static let objection = """
    [usb] # ios keychain dump --json
    [
      {"access_control": "None", "accessible_attribute": "kSecAttrAccessibleAlways", "account": "a]n", "label": "",
       "data": "", "dataHex": "ff00", "entitlement_group": "AB12CD34EF.bank", "item_class": "kSecClassKey"},
      {"access_control": "kSecAccessControlUserPresence", "data": 4711, "item_class": "kSecClassInternetPassword"}
    ]
    [usb] #
    """

  private static let dumper = """
    \u{1B}[32mphone:~ root#\u{1B}[0m ./keychain_dumper -a
    Generic Password
    ----------------
    Service: login
    Account: (null)
    Entitlement Group: AB12CD34EF.bank
    \u{1B}[31mAccessible Attribute: kSecAttrAccessibleAlwaysThisDeviceOnly, protection level 1
    \u{1B}[0mSynchronizable: 1
    Generic Field: {length = 2, bytes = 0x6869}
    Keychain Data: one
    Account: two

    Key
    ---
    three

    [INFO] No Certificate Keychain items found.
    Internet Password
    -----------------
    Server: example.com
    Keychain Data (Hex): 0xff00

    Generic Password
    ----------------
    Generic Field: {length = 40, bytes = 0x61626364 ... 7778797a }
    Keychain Data: last

    phone:~ root#
    """

  /// The ways in which a shell or an editor saves the same output.
  private static func saved(_ text: String) -> [[UInt8]] {
    let windows = text.split(separator: "\n", omittingEmptySubsequences: false).joined(separator: "\r\n")
    let wide = [
      ForeignEncoding.utf16LittleEndian.encode("\u{FEFF}" + windows), ForeignEncoding.utf16BigEndian.encode(text),
    ]
    return [text.bytes, ("\u{FEFF}" + windows).bytes] + wide.compactMap { $0 }
  }

  private func read(_ bytes: [UInt8]) throws -> KeychainDump {
    let isRecognized = bytes.withBytes(KeychainDump.recognizes)
    #expect(isRecognized)
    return try #require(try KeychainDump(toolOutput: FuzzCorpus.add(bytes, as: "keychain-dump"), fileName: "dump"))
  }

  @Test(arguments: saved(objection)) func readsObjection(bytes: [UInt8]) throws {
    let items = try read(bytes).items
    #expect(items.map(\.summary) == [["data=ff00", "account=a]n"], ["data=4711"]])
    #expect(items.map(\.itemClass) == ["key", "internet password"])
    #expect(items.map(\.owner) == ["bank", ""])
    #expect(items.map(\.accessibility) == [.always, nil])
    #expect(items.map(\.accessControl) == [nil, "kSecAccessControlUserPresence"])
  }

  @Test(arguments: saved(dumper)) func readsKeychainDumper(bytes: [UInt8]) throws {
    let dump = try read(bytes)
    #expect(
      dump.items.map(\.summary) == [
        ["service=login", "generic=hi", "data=one\nAccount: two\n\nKey\n---\nthree"],
        ["server=example.com", "data=ff00"],
        ["generic=abcd...wxyz", "data=last"],
      ])
    #expect(dump.items.map(\.accessibility) == [.alwaysThisDeviceOnly, nil, nil])
    #expect(dump.items.map(\.isSynchronizable) == [true, false, false])
    #expect(dump.items.map(\.owner) == ["bank", "", ""])
    #expect(dump.losses == ["1 have an attribute that keychain-dumper shortened"])
  }

  @Test func keepsBinaryData() throws {
    let secret: [UInt8] = [0xFF, 0, 0x1B, 0x0D, 0x0A, 1]
    let dump = try read("Generic Password\n---\nKeychain Data: ".bytes + secret + [10, 10])
    #expect(dump.items.first?.fields.map(\.value) == [secret])
  }

  @Test func readsThePartsOfAnIdentity() throws {
    let text = "Identity\n---\nCertificate\n---\nSummary: ann\n\nKey\n---\nKey Size: 256\n-----BEGIN KEY-----\nAA\n"
    let items = try read(text.bytes).items
    #expect(items.map(\.itemClass) == ["identity", "identity"])
    #expect(items.map(\.summary) == [["summary=ann"], ["data=-----BEGIN KEY-----\nAA"]])
  }

  @Test func countsAnItemThatIsCutOff() throws {
    #expect(try read("Generic Password\n---\nService: a".bytes).losses == ["1 end before their data"])
  }

  @Test(arguments: ["", "Key\n---\nA heading.", #"[{"data": 1}]"#]) func passesOverOtherText(text: String) throws {
    let isRecognized = text.withBytes(KeychainDump.recognizes)
    #expect(!isRecognized)
    #expect(try KeychainDump(toolOutput: text.bytes, fileName: "dump") == nil)
  }

  @Test(arguments: [
    ("$\n[{\"item_class\": \"\",\n\"dataHex\": \"zz\"}]", "3: dataHex is not hexadecimal. Dump the keychain again."),
    ("$\n[{\"item_class\": \"\", \"dataHex\": ", "2: the JSON ends early. Close every { and [."),
    ("Generic Password\n---\nKeychain Data (Hex): 0xf", "3: the data is not hexadecimal. Dump the keychain again."),
    ("Generic Password\n---\n", "1: a keychain item has a title but no attributes. Dump the keychain again."),
  ])
  func namesTheBrokenLine(text: String, message: String) {
    #expect(throws: AuditError("dump, line \(message)")) { try KeychainDump(toolOutput: text.bytes, fileName: "dump") }
  }
}
