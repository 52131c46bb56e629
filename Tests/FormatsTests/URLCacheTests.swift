import TestSupport
import Testing

@testable import AtRestFormats
@testable import AtRestReading

@Suite struct URLCacheTests {
  private let url = "https://api.example.com/v1/session?user=demo"
  private var exchange: String { "POST \(url)" }

  private func cache(
    sent: [[UInt8]] = ["sent".bytes], received: String = "0, 'received'", then statements: String = ""
  ) throws -> SQLiteBuilder {
    func headers(_ name: String, _ value: String) -> PlistValue {
      let copy = PlistValue.dictionary([(name.lowercased(), [.string(value)])]).binary.base64
      return .dictionary([(name, .string(value)), ("__hhaa__", .string("\r\n\r\n" + copy))])
    }
    let empty: PlistValue = "__CFURLRequestNullTokenString__"
    let link: PlistValue = ["_CFURLString": .string(url), "_CFURLStringType": 15]
    let slots: PlistValue = [
      false, link, 60.0, empty, "odd slot", "POST", headers("Authorization", "Bearer abc"), empty,
      .array(sent.map(PlistValue.data)),
    ]
    let request: PlistValue = ["Version": 9, "Array": slots, "Extra": "odd key"]
    let response: PlistValue = ["Version": 1, "Array": [link, 7e8, 0, 200, headers("Set-Cookie", "sid")]]
    return try SQLiteBuilder(
      """
      PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;
      CREATE TABLE cfurl_cache_response(entry_ID INTEGER PRIMARY KEY AUTOINCREMENT, request_key TEXT, partition TEXT);
      CREATE TABLE cfurl_cache_blob_data(entry_ID INTEGER PRIMARY KEY, response_object, request_object, user_info);
      CREATE TABLE cfurl_cache_receiver_data(entry_ID INTEGER PRIMARY KEY, isDataOnFS INTEGER, receiver_data BLOB);
      INSERT INTO cfurl_cache_response VALUES (1, '\(url)', 'a partition');
      INSERT INTO cfurl_cache_blob_data VALUES (1, \(response.binary.sqlLiteral), \(request.binary.sqlLiteral), 'info');
      INSERT INTO cfurl_cache_receiver_data VALUES (1, \(received));
      \(statements)
      """)
  }

  @Test func putsEachPartUnderTheMethodAndURL() throws {
    let recording = try cache().recording
    #expect(recording.locations(of: url) == Array(repeating: "\(exchange) › URL", count: 3))
    #expect(recording.locations(of: "sent") == ["\(exchange) › request body"])
    #expect(recording.locations(of: "received") == ["\(exchange) › response body"])
    #expect(recording.locations(of: "sid").first == "\(exchange) › response header › Set-Cookie")
    #expect(recording.problems.isEmpty)
  }

  @Test func aHeaderAndItsCopyDifferOnlyInPositions() throws {
    #expect(
      try cache().recording.locations(of: "Bearer abc") == [
        "\(exchange) › request header › Authorization", "\(exchange) › request header › __hhaa__ › Authorization[0]",
      ])
  }

  @Test func joinsTheChunksOfABody() throws {
    let body = #"{"pw": "the secret"}"#.bytes.gzipped
    let recording = try cache(sent: [Array(body[..<15]), Array(body[15...])]).recording
    #expect(recording.locations(of: "the secret") == ["\(exchange) › request body › gzip › pw"])
  }

  @Test func handsOverOtherSlotsColumnsAndOrphans() throws {
    let orphans = """
      INSERT INTO cfurl_cache_receiver_data VALUES (8, 0, 'orphan');
      INSERT INTO cfurl_cache_blob_data VALUES (9, NULL, 'no plist', NULL)
      """
    let recording = try cache(then: orphans).recording
    #expect(recording.locations(of: "odd slot") == ["\(exchange) › request[4]"])
    #expect(recording.locations(of: "odd key") == ["\(exchange) › request › Extra"])
    #expect(recording.locations(of: "a partition") == ["\(exchange) › cfurl_cache_response.partition (row 1)"])
    #expect(recording.locations(of: "info") == ["\(exchange) › cfurl_cache_blob_data.user_info (row 1)"])
    #expect(recording.locations(of: "orphan") == ["cfurl_cache_receiver_data.receiver_data (row 8)"])
    #expect(recording.locations(of: "no plist") == ["cfurl_cache_blob_data.request_object (row 9)"])
  }

  @Test func anEntryWithADamagedRequestIsKnownByItsKey() throws {
    let cut = "UPDATE cfurl_cache_blob_data SET request_object = substr(request_object, 1, 200)"
    let recording = try cache(then: cut).recording
    #expect(recording.locations(of: "received") == ["\(url) › response body"])
    #expect(recording.gapReasons == [.damaged])
  }

  @Test func aPurgedRequestKeepsItsURL() throws {
    let purge = ["response", "blob_data", "receiver_data"].map { "DELETE FROM cfurl_cache_\($0);" }.joined()
    let recording = try cache(sent: [#"{"pw": "the secret"}"#.bytes.gzipped], then: purge).recording
    #expect(
      recording.locations(of: "the secret", deleted: true) == [
        "old WAL frame 10 › \(exchange) › request body › gzip › pw"
      ])
  }

  @Test(arguments: ["'5B0E'", "CAST('5B0E' AS BLOB)"]) func namesABodyThatIsInAFile(name: String) throws {
    let bodies = ["Caches/fsCachedData/5B0E", "Caches/fsCachedData/ORPHAN", "Caches/other/5B0E"]
    let files = try cache(received: "1, \(name)").files(at: "Caches/Cache.db") + bodies.map { ($0, []) }
    let set = FileSet(files.map { Entry(path: $0.path, bytes: $0.bytes) })
    let locations = try bodies.map {
      FormatRegistry.standard.leadingSteps(for: try #require(set.store(at: $0))).location
    }
    #expect(locations == ["\(exchange) › response body", "", ""])
  }
}
