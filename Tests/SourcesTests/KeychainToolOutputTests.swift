import AtRestInput
import AtRestModel
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestSources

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
      ForeignEncoding.utf16LittleEndian.encode("\u{FEFF}" + windows),
      ForeignEncoding.utf16BigEndian.encode("\u{FEFF}" + text),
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

  @Test(arguments: [objection, dumper], [ForeignEncoding.utf16LittleEndian, .utf16BigEndian, .utf32LittleEndian])
  func refusesWideTextWithoutAMark(text: String, encoding: ForeignEncoding) throws {
    let bytes = try #require(encoding.encode(text))
    #expect(throws: SavedText.encodingError(name: "dump")) { try read(bytes) }
  }

  @Test(arguments: ["", "\n", "\n]\n", "$ ls [a]\n", "\n{\"a\": [{}]}"]) func findsTheEndOfEachRun(after: String) throws
  {
    let run = "[{\"item_class\": \"\", \"data\": [{\"a\": \"}] b\"}\n]\n, \"dataHex\": \"\", \"label\": [[]]\n}\n]"
    #expect(try read((run + "\n$" + after + "\n" + run + "$ echo \"a\"").bytes).items.count == 2)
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

  private static func item(_ account: String) -> String {
    #"{"item_class": "", "dataHex": "", "account": "\#(account)"}"#
  }

  @Test(
    arguments: [
      (#"{"item_class": "", "dataHex": "abc", "label": "kept"}"#, "its dataHex is not hexadecimal"),
      (#"{"item_class": "" "label": "kept"}"#, "it is not valid JSON"),
      (#"{"item_class": "", "label": "kept}"#, nil),
      (#"{"item_class": "", "label": "kept""#, nil),
      (#"{"label": "kept"}"#, "it has none of an item's attributes"),
      (#""kept""#, "it is not a JSON object"),
    ], [", ", ",\n"])
  func oneBadItemCostsNoOther(bad: (text: String, cause: String?), separator: String) throws {
    let dump = try read(("$\n[" + [Self.item("a"), bad.text, Self.item("b")].joined(separator: separator) + "]").bytes)
    #expect(dump.items.map(\.summary) == [["account=a"], ["account=b"]])
    #expect(dump.brokenItems.map(\.line) == [separator == ", " ? 2 : 3])
    #expect(bad.cause == nil || dump.brokenItems.first?.cause == bad.cause)
    #expect(String(decoding: dump.otherText, as: UTF8.self).contains(bad.text))
  }

  @Test func everyTruncationKeepsTheWholeItemsAndIsListed() throws {
    let first = "[" + Self.item("a")
    let whole = (first + ", " + Self.item("b") + "]").bytes
    for length in first.utf8.count..<whole.count {
      let dump = try read(Array(whole.prefix(length)))
      #expect(dump.items.first?.summary == ["account=a"])
      #expect(dump.brokenItems.map(\.cause) == ["it is cut short, or lacks a quote or a bracket"])
    }
  }

  @Test(arguments: ["me@mac ~ % echo \"a\"", " \"done\"", ", more", "}"])
  func textOnTheLastLineIsKept(after: String) throws {
    let dump = try read(("[" + Self.item("a") + "]" + after).bytes)
    #expect(dump.items.count == 1 && dump.brokenItems.isEmpty)
    #expect(dump.otherText.starts(with: ("[]" + after).utf8))
    let empty = try #require(try KeychainDump(toolOutput: ("[]" + after).bytes, fileName: "dump"))
    #expect(empty.items.isEmpty && empty.otherText.ends(with: after))
  }

  @Test(arguments: [
    ("Keychain Data (Hex): 0xf\n", "its data is not hexadecimal"), ("stray\n", "it has a title but no attributes"),
  ])
  func oneBadEntryOfKeychainDumperCostsNoOther(body: String, cause: String) throws {
    let title = "Generic Password\n---\n"
    let dump = try read((title + "Keychain Data: a\n" + title + body + title + "Keychain Data: b\n").bytes)
    #expect(dump.items.map(\.summary) == [["data=a"], ["data=b"]])
    #expect(dump.brokenItems.map { "\($0.line) \($0.cause)" } == ["4 \(cause)"])
    #expect(dump.otherText.ends(with: body))
  }

  @Test func oneBadRowOfATableCostsNoOther() throws {
    let table = """
      Created     Accessible    ACL   Type      Account  Service  Data
      None        WhenUnlocked  None  Password  ann      login    kept
      2024-01-02  WhenUnlocked  None  Password  bob      login    read
      """
    let dump = try read(table.bytes)
    #expect(dump.items.map { $0.text(of: "data") } == ["read"])
    #expect(dump.brokenItems.map(\.line) == [2])
    #expect(dump.otherText.ends(with: "kept"))
  }
}

extension [UInt8] {
  fileprivate func ends(with text: String) -> Bool { suffix(text.utf8.count).elementsEqual(text.utf8) }
}
