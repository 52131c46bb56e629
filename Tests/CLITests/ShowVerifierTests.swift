import AtRestSupport
import TestSupport
import Testing

@Suite struct ShowVerifierTests {
  @Test func showsTheDigestWithItsSalt() throws {
    let digest = Digest.sha256.hash("k3Jd9sQx482719").hex
    let folder = try TemporaryFolder([
      "a.json": #"{"lock": {"salt": "k3Jd9sQx", "check": "\#(digest)"}}"#.bytes, "b": "k3Jd9sQx:\(digest)".bytes,
      "c": "salt=k3Jd9sQx\nhash=\(digest)\n".bytes,
    ])
    for (file, place) in [("a.json", "lock › check"), ("b", "offset 0"), ("c", "line 2")] {
      let location = "\(place) › salted SHA-256"
      #expect(try Run("scan", folder[file], "--seed", "pin=482719", "--format", "json").output.contains(location))
      let shown = try Run("show", folder[file], "--at", location)
      #expect(shown.status == 0 && shown.output.contains(digest) && shown.output.contains("k3Jd9sQx"), "\(file)")
      #expect(!shown.output.contains("check = check"))
    }
  }
}
