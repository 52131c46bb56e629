import TestSupport
import Testing

@Suite struct CoreDataFileTests {
  private let name = "0B7E6F52-1C1D-4C0A-9D55-3A1F0E6B7C88"

  private func store() throws -> SQLiteBuilder {
    try SQLiteBuilder(
      """
      CREATE TABLE Z_PRIMARYKEY(Z_ENT, Z_NAME); INSERT INTO Z_PRIMARYKEY VALUES (2, 'Passport');
      CREATE TABLE ZNOTE(Z_PK INTEGER PRIMARY KEY, Z_ENT, ZTEXT); INSERT INTO ZNOTE VALUES (1, 1, '\(name)');
      CREATE TABLE ZDOC(Z_PK INTEGER PRIMARY KEY, Z_ENT, ZTHUMB BLOB, ZSCAN BLOB);
      INSERT INTO ZDOC VALUES (7, 2, x'0100', \(([2] + name.bytes + [0]).sqlLiteral));
      """)
  }

  @Test(arguments: ["My.Model.sqlite", "My.Model.db", "My.Model"]) func namesTheCell(storeName: String) throws {
    let paths = [".My.Model_SUPPORT/_EXTERNAL_DATA/\(name)", ".My.Model_SUPPORT/_EXTERNAL_DATA/orphan", name]
      .map { "Library/\($0)" }
    let files = try store().files(at: "Library/\(storeName)") + paths.map { ($0, []) }
    #expect(try descriptions(of: paths, among: files) == ["ZDOC.ZSCAN (row 7, Passport)", "", ""])
  }

  @Test func saysNothingIfTheStoreIsTruncated() throws {
    let path = ".Model_SUPPORT/_EXTERNAL_DATA/\(name)"
    let files = [("Model.sqlite", Array(try store().database.prefix(5000))), (path, [])]
    #expect(try descriptions(of: [path], among: files) == [""])
  }
}
