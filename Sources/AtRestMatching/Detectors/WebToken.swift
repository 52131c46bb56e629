import AtRestSupport
import Foundation

/// The parts of a JSON Web Token that can be read without its key.
package struct WebToken {
  let header: String
  private let payload: String

  package init(_ token: String) {
    header = Self.segment(0, of: token)
    payload = Self.segment(1, of: token)
  }

  package var isEncrypted: Bool { header.contains("\"enc\"") }

  /// In seconds since 1970.
  package var expiry: Double? { (claims["exp"] as? NSNumber)?.doubleValue }

  /// Services that sign links and installs put a URN or the app's own id in `sub`.
  var namesUser: Bool {
    let claims = claims
    return claims["email"] != nil || claims["sub"].map { ($0 as? String)?.contains(":") != true } ?? false
  }

  /// Whether it is a signed receipt, or stands for the installed app.
  package var isForApp: Bool {
    let claims = claims
    let isFirebases = claims["fid"] != nil || (claims["iss"] as? String)?.contains("appcheck") == true
    return (isFirebases || claims["role"] as? String == "anon" || header.contains("\"x5c\"")) && !namesUser
  }

  private var claims: [String: Any] {
    (try? JSONSerialization.jsonObject(with: Data(payload.utf8))) as? [String: Any] ?? [:]
  }

  private static func segment(_ index: Int, of token: String) -> String {
    Base64.decode(String(token.split(separator: ".").dropFirst(index).first ?? "")).withBytes(\.string)
  }
}
