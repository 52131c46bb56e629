import AtRestKit
import TestSupport
import Testing

@Suite struct PrivateKeyTests {
  private func keys(in bytes: [UInt8]) throws -> [String] {
    let report = try audit(["Documents/file": bytes])
    #expect(report.gaps == [])
    return report.findings.map { "\($0.rule): \($0.location)" }
  }

  @Test(arguments: [
    ("PKCS#1", KeyBuilder.pkcs1), ("SEC1", KeyBuilder.sec1), ("PKCS#8", KeyBuilder.pkcs8),
    ("PKCS#8", KeyBuilder.ed25519), ("PKCS#12", KeyBuilder.pkcs12(KeyBuilder.encryptedBag, KeyBuilder.keyBag)),
  ])
  func findsABinaryKeyAsAFileAndInValues(standard: String, key: [UInt8]) throws {
    let step = "DER (\(standard), shown in base64)"
    #expect(try keys(in: key) == ["private-key: \(step)"])
    #expect(try keys(in: (["a": .data(key)] as PlistValue).binary) == ["private-key: a › \(step)"])
    #expect(try keys(in: #"{"a": "\#(key.base64)"}"#.bytes) == ["private-key: a › base64 › \(step)"])
    let database = try SQLiteBuilder("CREATE TABLE t(a); INSERT INTO t VALUES (\(key.sqlLiteral))").database
    #expect(try keys(in: database) == ["private-key: t.a (row 1) › \(step)"])
  }

  @Test(arguments: [KeyBuilder.certificate, KeyBuilder.publicKey, KeyBuilder.pkcs12(KeyBuilder.certificateBag)])
  func whatIsPublicIsNoFinding(file: [UInt8]) throws {
    #expect(try keys(in: file) == [])
  }

  @Test(arguments: [("RSA PRIVATE KEY", KeyBuilder.pkcs1), ("PRIVATE KEY", KeyBuilder.ed25519)])
  func aPEMKeyIsFoundAsText(label: String, key: [UInt8]) throws {
    func pem(_ lineEnd: String) -> String { KeyBuilder.pem(key, label: label, lineEnd: lineEnd) }
    for lineEnd in ["\n", "\r\n", "\n  "] { #expect(try keys(in: pem(lineEnd).bytes) == ["private-key: line 2"]) }
    #expect(try keys(in: pem(" ").bytes) == ["private-key: line 1"])
    #expect(try keys(in: #"{"a": "\#(pem("\\n"))"}"#.bytes) == ["private-key: a › line 2"])
  }

  @Test func aKeyUnderAPasswordIsAGap() throws {
    let headers = "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n"
    let report = try audit([
      "a": KeyBuilder.encryptedPKCS8,
      "b": KeyBuilder.pem(KeyBuilder.encryptedPKCS8, label: "ENCRYPTED PRIVATE KEY").bytes,
      "c": "-----BEGIN RSA \("PRIVATE KEY")-----\n\(headers)".bytes,
      "d": KeyBuilder.pkcs12(KeyBuilder.encryptedBag),
    ])
    #expect(report.findings == [])
    #expect(report.gaps.map(\.path) == ["a", "b", "c", "d"] && report.gaps.allSatisfy { $0.reason == .encrypted })
  }

  @Test func aSeedBesideTheKeyIsStillFound() throws {
    #expect(try locations(in: KeyBuilder.sec1 + [0] + secret.bytes) == ["offset \(KeyBuilder.sec1.count + 1)"])
  }
}
