import AtRestFormats
import AtRestReading
import AtRestSupport
import TestSupport
import Testing

@Suite struct AsyncStorageTests {
  private func location(ofFileFor key: String, manifest: String, in folder: String = "store") throws -> String {
    let path = "\(folder)/\(Digest.md5.hash(key).hex)"
    let files = FileSet([Entry(path: "store/manifest.json", bytes: manifest.bytes), Entry(path: path, bytes: [1])])
    return FormatRegistry.standard.leadingSteps(for: try #require(files.store(at: path))).location
  }

  @Test(arguments: ["persist:root", "@app/café"]) func namesAFileAfterItsKey(key: String) throws {
    let manifest = #"{"theme":"dark","persist:root":null,"@app\/caf\u00e9":null}"#
    #expect(try location(ofFileFor: key, manifest: manifest) == key)
    #expect(try location(ofFileFor: key, manifest: manifest, in: "elsewhere") == "")
  }

  @Test(arguments: [#"{"other":null}"#, #"{"key":nu"#, #"["key"]"#, "", String(repeating: "[", count: 100_000)])
  func leavesAFileUnnamedWithoutItsKey(manifest: String) throws {
    #expect(try location(ofFileFor: "key", manifest: manifest) == "")
  }
}
