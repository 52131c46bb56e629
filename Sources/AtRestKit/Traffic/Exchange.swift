import AtRestSupport

/// A request and its response, as any kind of capture has them.
struct Exchange {
  /// How much is kept of one body, or of one list of headers or messages.
  static let largestPart = 16 << 20

  struct Field {
    var name = ""
    var value = ""

    var size: Int { name.utf8.count + value.utf8.count }
  }

  struct Message {
    var headers: [Field] = []
    var body: [UInt8] = []
    /// The fields of a form or a query that the capture gives apart from their text.
    var fields: [Field] = []
    /// What went the same way over a WebSocket.
    var frames: [[UInt8]] = []
    var contentType: String?

    func header(_ name: String) -> String? {
      headers.first { $0.name.utf8.count == name.utf8.count && $0.name.lowercased() == name }?.value
    }

    /// In lower case, and empty if nothing says.
    var type: String { (header("content-type") ?? contentType ?? "").lowercased() }

    /// Whether the body is a script, a picture or the like, which is the same for every user.
    var isAsset: Bool {
      let type = type
      return ["image/", "video/", "audio/", "font/", "text/css", "application/wasm"].contains(where: type.hasPrefix)
        // Some servers call their JSON a script.
        || (type.contains("script") && body.first != UInt8(ascii: "{"))
    }
  }

  /// Why a credential in an exchange may have been missed.
  enum Shortfall: CaseIterable {
    case tooLarge, brotli, undecodable, bodyLeftOut

    var explanation: String {
      switch self {
      case .tooLarge: "only the first \(Exchange.largestPart >> 20) MiB of a body or a conversation were read"
      case .brotli: "a body in Brotli cannot be decoded (have the proxy unpack it, or export a HAR)"
      case .undecodable: "a body could not be decoded to its end"
      case .bodyLeftOut: "the capture leaves out a JSON body (export it with content)"
      }
    }
  }

  var method = ""
  var url = ""
  var request = Message()
  var response = Message()
  var shortfalls: Set<Shortfall> = []
}
