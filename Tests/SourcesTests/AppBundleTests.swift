import AtRestModel
import AtRestReading
import TestSupport
import Testing

@testable import AtRestSources

@Suite struct AppBundleTests {
  private let info: PlistValue = ["CFBundleIdentifier": "com.x.app", "CFBundleExecutable": "Main"]
  private let entitlements: PlistValue = [
    "com.apple.developer.default-data-protection": "NSFileProtectionComplete",
    "com.apple.security.application-groups": ["group.x"],
    "keychain-access-groups": ["T.shared", "T.*"], "application-identifier": "T.com.x.app",
  ]

  private func little(_ numbers: Int...) -> [UInt8] { numbers.flatMap { UInt32($0).littleEndianBytes } }
  private func big(_ numbers: Int...) -> [UInt8] { numbers.flatMap { UInt32($0).bigEndianBytes } }
  private func padded(_ bytes: [UInt8], to count: Int) -> [UInt8] {
    bytes + repeatElement(0, count: count - bytes.count)
  }

  /// The section, if there is one, is at 512, and the signature at 2048.
  private func executable(signedWith plist: PlistValue, section: PlistValue? = nil) -> [UInt8] {
    var commands = little(0x1D, 16, 2048, 0)
    if let section {
      let names = padded("__entitlements".bytes, to: 16) + padded("__TEXT".bytes, to: 24)
      commands += padded(little(0x19, 152), to: 72) + padded(names + little(section.xml.count + 1, 0, 512), to: 80)
    }
    let header = little(0xFEED_FACF, 0, 0, 2, section == nil ? 1 : 2, commands.count, 0, 0)
    let body = padded(padded(header + commands, to: 512) + (section?.xml ?? []), to: 2048)
    return body + big(0xFADE_0CC0, 0, 2, 0, 28, 5, 36, 0xFADE_0C02, 8, 0xFADE_7171, plist.xml.count + 8) + plist.xml
  }

  private func bundle(_ files: [String: [UInt8]], streamed: Bool = false) -> AppBundle? {
    let tree = MemoryTree()
    for (path, bytes) in ["Info.plist": info.binary].merging(files, uniquingKeysWith: { $1 }) {
      FuzzCorpus.add(bytes, as: "bundle")
      let stream = Entry(path: path, size: bytes.count) { .sequential(SourceStream(MemorySource(bytes))) }
      tree.add(streamed ? stream : Entry(path: path, bytes: bytes))
    }
    return AppBundle(folder: tree.root(named: "X.app"))
  }

  @Test(arguments: [false, true]) func readsThinFatAndSimulatorExecutables(streamed: Bool) throws {
    let thin = executable(signedWith: entitlements)
    let fat = padded(big(0xCAFE_BABE, 2, 0, 0, 64, 0, 0, 0, 0, 256, thin.count, 0), to: 256) + thin
    let fat64 = padded(big(0xCAFE_BABF, 1, 0, 0, 0, 256, 0, thin.count), to: 256) + thin
    let simulator = executable(signedWith: ["get-task-allow": true], section: entitlements)
    for main in [thin, fat, fat64, simulator] {
      let app = try #require(bundle(["Main": main], streamed: streamed))
      #expect(app.id == "com.x.app")
      #expect(app.defaultProtection == .complete)
      #expect(app.appGroups == ["group.x"])
      #expect(app.keychainGroups == ["T.com.x.app", "T.shared"])
    }
  }

  @Test func usesTheProfileOnlyWhenTheExecutableSaysNothing() {
    let plist: PlistValue = ["Entitlements": entitlements]
    let profile = [0x30, 0x82, 0, 0] + plist.xml + [0xA0, 0]
    #expect(bundle(["Main": [1], "embedded.mobileprovision": profile])?.appGroups == ["group.x"])
    let signed = executable(signedWith: ["get-task-allow": true])
    #expect(bundle(["Main": signed, "embedded.mobileprovision": profile])?.appGroups == [])
  }

  @Test func includesExtensions() throws {
    let widget: PlistValue = ["CFBundleIdentifier": "com.x.app.widget"]
    let intents: PlistValue = ["CFBundleIdentifier": "com.x.app.intents"]
    let files = [
      "PlugIns/W.appex/Info.plist": widget.xml, "PlugIns/W.appex/W": executable(signedWith: entitlements),
      "Extensions/I.appex/Info.plist": intents.binary, "PlugIns/T.xctest/Info.plist": info.xml,
    ]
    let app = try #require(bundle(files))
    #expect(app.extensionIDs == ["com.x.app.intents", "com.x.app.widget"])
    #expect(app.appGroups == ["group.x"])
    #expect(app.defaultProtection == nil)
  }

  @Test(arguments: ["UIFileSharingEnabled", "LSSupportsOpeningDocumentsInPlace", "UISupportsDocumentBrowser"])
  func knowsWhenDocumentsAreShared(key: String) {
    let values: [PlistValue] = [true, "YES", false, "NO"]
    let plists = values.map { value -> PlistValue in ["CFBundleIdentifier": "a", key: value] }
    #expect(plists.map { bundle(["Info.plist": $0.xml])?.sharesDocuments } == [true, true, false, false])
  }

  @Test func needsAnIdentifier() {
    let nameless: PlistValue = ["CFBundleName": "X"]
    #expect(bundle(["Info.plist": nameless.xml]) == nil)
    #expect(bundle(["Info.plist": [1, 2]]) == nil)
  }

  @Test(arguments: [false, true]) func survivesDamagedExecutables(streamed: Bool) {
    let whole = executable(signedWith: entitlements)
    for length in stride(from: 0, to: whole.count, by: 37) {
      #expect(bundle(["Main": Array(whole.prefix(length))], streamed: streamed)?.appGroups == [])
    }
    // The size of the commands, the signature's offset, its slot count, and the blob's offset and length.
    for offset in [20, 40, 2056, 2072, 2088] {
      var hostile = whole
      hostile.replaceSubrange(offset..<offset + 4, with: big(0xFFFF_FFFF))
      #expect(bundle(["Main": hostile], streamed: streamed)?.appGroups == [])
    }
    #expect(bundle(["Main": big(0xCAFE_BABF) + repeatElement(0xFF, count: 400)], streamed: streamed)?.appGroups == [])
  }
}
