import TestSupport
import Testing

/// The commands that print see what a scan opens.
@Suite struct OpenedValueTests {
  private let folder: TemporaryFolder

  init() throws {
    var sealer = Sealer()
    let key = sealer.random.bytes(32)
    func defaults(_ note: String) -> [UInt8] {
      (["k": .data(key), "state": .string(sealer.box(#"{"note": "\#(note)"}"#.bytes, key: key).base64)] as PlistValue)
        .binary
    }
    folder = try TemporaryFolder([
      "old/Library/Preferences/a.plist": defaults("heron"), "new/Library/Preferences/a.plist": defaults("kestrel"),
      "plain/Library/Preferences/a.plist": (["k": .data(key), "state": #"{"note": "heron"}"#] as PlistValue).binary,
      "new/Documents/wallet": sealer.rnCryptor("kestrel too".bytes, password: "147258"),
    ])
  }

  @Test func show() throws {
    let run = try Run("show", folder["new"], "a.plist", "--at", "state > base64 > AES-GCM > note", "--raw")
    #expect(run.output == "kestrel" && run.errors == "")
    #expect(try Run("show", folder["new"], "wallet").errors.contains("looks encrypted, and no key opened it"))
    #expect(try Run("show", folder["new"], "wallet", "--seed", "pin=147258").output.contains("kestrel too"))
  }

  @Test func grep() throws {
    let without = try Run("grep", "-l", "kestrel", folder["new"])
    #expect(without.output.hasSuffix("a.plist\n") && without.errors.contains("wallet"))
    let with = try Run("grep", "--seed", "pin=147258", "-l", "kestrel|a=b", folder["new"])
    #expect(with.output.split(separator: "\n").count == 2 && with.errors == "")
  }

  @Test func changes() throws {
    let output = try Run("changes", folder["old"], folder["new"]).output
    #expect(output.contains("heron") && output.contains("kestrel"))
    #expect(try Run("changes", folder["old"], folder["plain"]).output.contains("+ state › note = heron"))
  }
}
