import AtRestModel
import AtRestSupport
import TestSupport
import Testing

@testable import AtRestSources

@Suite struct DeviceListingTests {
  private static let app = "/private/var/mobile/Containers/Data/Application/A1"
  private static let group = "/var/mobile/Containers/Shared/AppGroup/G1"
  private static let record = #"{"path": "a", "protection": 1}"#

  /// Each record as "id kind folder path class flag", without what is unknown. A folder's path ends in a slash.
  private func read(_ bytes: [UInt8]) throws -> [String] {
    try DeviceListing(FuzzCorpus.add(bytes, as: "listing"), fileName: "ls").records.map { record in
      let flag = record.facts.flags == [.excluded] ? "excluded" : "included"
      let parts: [String?] = [
        record.containerID, record.containerKind?.rawValue, record.containerFolder,
        record.path + (record.isFolder ? "/" : ""), record.facts.protection?.rawValue,
        record.facts.showsFlags ? flag : nil,
      ]
      return parts.compactMap { $0 }.joined(separator: " ")
    }
  }

  private func read(_ lines: String...) throws -> [String] { try read(lines.joined(separator: "\n").bytes) }

  private func failure(_ lines: String...) -> String {
    #expect(throws: AuditError.self) { try read(lines.joined(separator: "\n").bytes) }?.description ?? ""
  }

  private func prompt(_ command: String, name: String = "com.x.app") -> String {
    "\(name) on (iPhone: 17.4) [usb] # \(command)"
  }

  private func table(_ rows: (type: String, protection: String, name: String)...) -> String {
    let pad = { (text: String, width: Int) in text + String(repeating: " ", count: width - text.count) }
    let head = [
      "NSFileType      Perms  NSFileProtection    Owner         Name",
      "------------  -------  ------------------  ------------  ----",
    ]
    let body = rows.map { "\(pad($0.type, 18))420  \(pad($0.protection, 20))mobile (501)  \($0.name)" }
    return (head + body + ["", "Readable: True  Writable: True"]).joined(separator: "\n")
  }

  @Test(arguments: [("Running command... `", "`"), ("Running: '", "':")])
  func readsAScriptedListing(opening: String, closing: String) throws {
    let records = try read(
      "\(opening)ls \"\(Self.app)/Library/Application Support\"\(closing)", "", table(("Regular", "None", "a")),
      "\(opening)ls \(Self.group)\(closing)", table(("Regular", "Complete", "b")))
    #expect(records == ["app A1 Library/Application Support/a none", "group G1 b complete"])
  }

  /// As prompt_toolkit 3 draws it: the typed text, then the whole prompt over it, a row at a time.
  @Test(arguments: 80...150) func readsAPromptThatWasRedrawnOverRows(columns: Int) throws {
    let command = "ls \"\(Self.app)/Library/Application Support/a store\""
    let line = Array(prompt(command))
    let rows = stride(from: 0, to: line.count, by: columns).map { start in
      let row = line[start...].prefix(columns)
      guard row.count == columns, let last = row.last else { return String(row) }
      return row.dropLast() + (last == " " ? "" : "\r\u{1B}[\(columns - 1)C\(last)")
    }
    let drawn = "ls\u{1B}[?7l\u{1B}[2D\u{1B}[J" + rows.joined(separator: "\u{1B}[0m\r\r\n") + "\r\r\n\u{1B}[J\u{1B}[?7h"
    let records = try read(drawn + table(("Regular", "None", "a")))
    #expect(records == ["com.x.app app A1 Library/Application Support/a store/a none"])
  }

  @Test func refusesACommandThatWasCopiedAsTwoLines() {
    let message = failure(prompt("ls \(Self.app)/Library/Pref"), "erences", table(("Regular", "None", "a")))
    #expect(message.contains("runs over two lines"))
  }

  @Test func readsEverySpellingOfPathsAndClasses() throws {
    let records = try read(
      #"{"path": "Documents/a]{", "protection": "none", "excludedFromBackup": false}"#,
      #"{"path": "./tmp//b", "protection": "NSFileProtectionComplete", "excludedFromBackup": null}"#,
      #"{"path": "\#(Self.app)", "protection": 0, "excludedFromBackup": true}"#,
      #"{"path": "\#(Self.group)/c", "protection": 2, "container": "group.x", "directory": true}"#,
      #"{"path": "/Library/d/", "protection": "unknown"}"#,
      #"{"path": "Documents\#(Self.app)/e", "protection": null}"#,
      #"{"path": "/usr/lib/dyld", "protection": 4}"#)
    #expect(
      records == [
        "Documents/a]{ none included", "tmp/b complete", "app A1 / excluded", "group.x group G1 c/ completeUnlessOpen",
        "Library/d/", "Documents\(Self.app)/e",
      ])
  }

  @Test func readsJSONOverSeveralLines() throws {
    let indented = ["{", #"  "path": "b","#, #"  "protection": 4"#, "}"].joined(separator: "\n")
    #expect(try read("[", indented + ",", Self.record, "]") == ["b none", "a complete"])
    #expect(try read(indented, Self.record + ",", "[\(Self.record)]") == ["b none", "a complete", "a complete"])
    #expect(failure("Attaching...", "[", Self.record).hasPrefix("ls, line 2: a record is cut short"))
  }

  @Test func passesOverWhatFridaPrints() throws {
    let text = [
      "\u{1B}]0;title\u{7}    / _  |   Frida 17.0.1", "Attaching...", "[iPhone::App ]-> \u{1B}[0m\(Self.record)",
      Self.record, "[iPhone::App ]-> exit", "[*] done",
    ].joined(separator: "\r\n")
    #expect(try read(text) == ["a complete", "a complete"])
    let wide = try #require(ForeignEncoding.utf16LittleEndian.encode("\u{FEFF}" + text))
    #expect(try read(wide) == ["a complete", "a complete"])
  }

  @Test(arguments: [
    (#"{"path": "b", "protection": 1"#, "a record is cut short"),
    (#"th": "b", "protection": 1}"#, "a record is cut short"),
    (#"{"path": "b" "protection": 1}"#, "more follows a JSON value without a comma"),
    (#"{"path": "b", "protection": "strong"}"#, #""protection" is not a protection class"#),
    (#"{"path": "b", "protection": 11}"#, #""protection" is not a protection class"#),
    (#"{"path": "b", "excludedFromBackup": "maybe"}"#, #""excludedFromBackup" is neither"#),
    (#"{"path": "b", "class": 1}"#, "a record has neither"),
    (#"{"protection": 1}"#, #"a record has no "path""#),
  ])
  func namesTheLineOfABrokenRecord(line: String, cause: String) {
    #expect(failure(Self.record, line, Self.record).hasPrefix("ls, line 2: \(cause)"))
  }

  @Test func refusesAFileWithNothingToUse() {
    #expect(failure("").hasPrefix("ls: no listing is in this file"))
    #expect(failure("Failed to attach").hasPrefix("ls: no listing is in this file"))
    #expect(failure(#"{"path": "/usr/a", "protection": 1}"#).hasPrefix("ls: no path is in a data container"))
    #expect(failure(prompt("ls /usr"), table(("Regular", "None", "a"))).hasPrefix("ls: no table lists anything"))
  }

  @Test func followsObjectionFromFolderToFolder() throws {
    let records = try read(
      "     Runtime Mobile Exploration", prompt("ls Frameworks"), table(("Regular", "None", "in the bundle")),
      prompt("cd \(Self.app)"), prompt("ls"), table(("Directory", "n/a", "Library")),
      prompt("cd Nowhere"), "Invalid path: `Nowhere`",
      prompt(#"ls "Library/Application Support""#), table(("Regular", "Complete", "two  spaces é.db")),
      prompt("cd Doc"), prompt("cd Documents"), "\(Self.app)/Documents",
      prompt(#"ls ../tmp/a\ b"#, name: "com.x.app (run)"), table(("Regular", "None", "c")),
      prompt("ls", name: "...le.shortened"), table(("Regular", "CompleteUnlessOpen", "d")),
      prompt("pwd"), "Current directory: \(Self.group)", prompt("l") + prompt("ls"), table(("Regular", "n/a", "e")))
    #expect(
      records == [
        "com.x.app app A1 Library/", "com.x.app app A1 Library/Application Support/two  spaces é.db complete",
        "com.x.app app A1 tmp/a b/c none", "app A1 Documents/d completeUnlessOpen", "group G1 e",
      ])
  }

  @Test func knowsTheBundleByWhatIsInIt() throws {
    let bundle = table(("Regular", "None", "Info.plist"), ("Directory", "None", "_CodeSignature"))
    let records = try read(prompt("ls"), bundle, prompt("ls '\(Self.app)'"), table(("Regular", "None", "a")))
    #expect(records == ["com.x.app app A1 a none"])
  }

  @Test func refusesATableThatCannotBePlacedOrRead() {
    let (rows, command) = (table(("Regular", "None", "a")), prompt("ls \(Self.app)"))
    #expect(failure(rows).hasPrefix("ls, line 1: nothing says which folder"))
    #expect(failure(prompt("ls"), rows).hasPrefix("ls, line 2: nothing says which folder"))
    #expect(failure(command, rows, rows).hasPrefix("ls, line 7: nothing says which folder"))
    #expect(failure(command, table(("Regular", "None", "wrap\nped"))).hasPrefix("ls, line 5: a row does not fit"))
    #expect(failure(command, table(("Regular", "Strong", "a"))).hasPrefix("ls, line 4: NSFileProtection is not"))
  }
}
