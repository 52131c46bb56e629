import AtRestSupport

/// One record of WebKit's network cache. Its partition is the site of the page that made the request.
struct NetworkCacheRecord {
  let file: CacheFile

  /// Needs only the start of the file.
  init?(_ bytes: Bytes) {
    guard let file = CacheFile(bytes), file.type.bytes.equals("Resource") || file.type.bytes.equals("SubResources")
    else { return nil }
    self.file = file
  }

  var url: WebKitText { file.identifier }
  /// A record that is no response lists the requests that a page went on to make.
  var isResponse: Bool { file.type.bytes.equals("Resource") }
}
