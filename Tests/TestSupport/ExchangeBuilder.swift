/// A request and its response, to build a `Cache.db` from.
package struct ExchangeFixture {
  private let url: String
  private let request: PlistValue
  private let response: PlistValue
  private let received: String

  package init(
    _ url: String, headers: [String: String] = [:], sent: String = "", responseHeaders: [String: String] = [:],
    received: String = ""
  ) {
    func dictionary(_ headers: [String: String]) -> PlistValue {
      .dictionary(headers.sorted { $0.key < $1.key }.map { ($0.key, .string($0.value)) })
    }
    let link: PlistValue = ["_CFURLString": .string(url), "_CFURLStringType": 15]
    self.url = url
    request = ["Version": 9, "Array": [link, sent.isEmpty ? "GET" : "POST", dictionary(headers), [.data(sent.bytes)]]]
    response = ["Version": 1, "Array": [link, 200, dictionary(responseHeaders)]]
    self.received = received
  }

  package static func database(_ exchanges: [ExchangeFixture]) throws -> [UInt8] {
    let rows = exchanges.enumerated().map { row, exchange in
      """
      INSERT INTO cfurl_cache_response VALUES (\(row + 1), '\(exchange.url)');
      INSERT INTO cfurl_cache_blob_data
        VALUES (\(row + 1), \(exchange.response.binary.sqlLiteral), \(exchange.request.binary.sqlLiteral));
      INSERT INTO cfurl_cache_receiver_data VALUES (\(row + 1), 0, \(exchange.received.bytes.sqlLiteral));
      """
    }
    let schema = """
      PRAGMA secure_delete = ON;
      CREATE TABLE cfurl_cache_response(entry_ID INTEGER PRIMARY KEY, request_key TEXT);
      CREATE TABLE cfurl_cache_blob_data(entry_ID INTEGER PRIMARY KEY, response_object, request_object);
      CREATE TABLE cfurl_cache_receiver_data(entry_ID INTEGER PRIMARY KEY, isDataOnFS INTEGER, receiver_data BLOB);
      """
    return try SQLiteBuilder(schema + rows.joined()).database
  }
}
