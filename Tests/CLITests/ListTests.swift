import Foundation
import TestSupport
import Testing

@Suite struct ListTests {
  private struct Listing: Decodable {
    struct File: Decodable {
      let path: String
      let format: String
      let modified: String?
    }

    let files: [File]
  }

  private func list(_ input: String) throws -> [Listing.File] {
    try JSONDecoder().decode(Listing.self, from: Data(Run("ls", input, "--format", "json").output.utf8)).files
  }

  @Test func namesFilesByTheirContent() throws {
    var random = SeededRandom(seed: 3)
    let starts = [
      "JPEG": [0xFF, 0xD8, 0xFF, 0xE0], "GIF": "GIF89a".bytes, "HEIC": "\0\0\0\u{18}ftypheic".bytes,
      "MP4": "\0\0\0\u{18}ftypisom".bytes, "MOV": "\0\0\0\u{14}ftypqt  ".bytes, "M4A": "\0\0\0\u{18}ftypM4A ".bytes,
      "WebP": "RIFF1234WEBP".bytes, "WAV": "RIFF1234WAVE".bytes, "MP3": "ID3\u{3}".bytes, "CAF": "caff".bytes,
      "Ogg": "OggS".bytes, "OpenType font": "OTTO".bytes, "Mach-O": [0xCF, 0xFA, 0xED, 0xFE], "looks encrypted": [0x97],
    ]
    var files = starts.mapValues { $0 + random.bytes(4096 - $0.count) }
    files["PKCS#12"] = KeyBuilder.pkcs12(KeyBuilder.keyBag)
    files["private key (DER)"] = KeyBuilder.pkcs8
    files["public key (DER)"] = KeyBuilder.publicKey
    files["X.509 certificate (PEM)"] = KeyBuilder.pem(KeyBuilder.certificate, label: "CERTIFICATE").bytes
    files["text"] = "caffeine is no sound".bytes
    files["gzip"] = random.bytes(4096).gzipped
    let folder = try TemporaryFolder(files)
    let listed = try withExtendedLifetime(folder) { try list(folder.path) }
    #expect(listed.map(\.format) == files.keys.sorted())
  }

  @Test func givesDatesFromFoldersZipsAndBackups() throws {
    let date = "2023-11-14T22:13:20Z"
    var zip = ZipBuilder()
    zip.add("dated", "x".bytes, extraFields: [0x5455: [1] + UInt32(1_700_000_000).littleEndianBytes])
    zip.add("undated", "x".bytes)
    var backup = BackupBuilder()
    backup.add("AppDomain-com.example.app", "Documents/a", "x".bytes)
    let (folder, saved) = (try TemporaryFolder(["a.zip": zip.bytes]), try TemporaryFolder(backup.build()))
    try FileManager.default.setAttributes(
      [.modificationDate: Date(timeIntervalSince1970: 1_700_000_000)], ofItemAtPath: folder["a.zip"])
    #expect(try list(folder.path).map(\.modified) == [date])
    #expect(try list(folder["a.zip"]).map(\.modified) == [date, nil])
    #expect(try list(saved.path).first?.modified == date)
  }

  @Test func aSubfolderKeepsWhatItsContainerSays() throws {
    let logs = try Run("ls", "\(sampleContainer)/Library/Caches/Logs/").output
    #expect(logs.hasPrefix("com.example.pocketledger   1 file") && logs.contains("not backed up"))
    #expect(try Run("ls", sampleContainer, "Logs").output == logs)
  }
}
