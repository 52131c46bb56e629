import AtRestMatching
import AtRestSupport

/// Values whose own form shows that they are not what their name suggests.
enum HarmlessForms {
  /// Keys that their vendors tell developers to ship in apps.
  private static let publicPrefixes = [
    "pk.", "pk_", "AIza", "appl_", "phc_", "key_live_", "key_test_", "sb_publishable_",
  ]
  private static let chatHosts = ["s.whatsapp.", "xmpp.", "jabber.", "conference.", "muc.", "talk.", "groups."]

  /// Why a token signs nobody in, if its form says so.
  static func reason(for token: String) -> String? {
    if token.utf8.count >= 100 && token.contains("APA91") { return "it is for push notifications" }
    if token.hasPrefix("eyJ") {
      return WebToken(token).isForApp ? "its claims are about the app, and name no user" : nil
    }
    let isPublic = publicPrefixes.contains(where: token.hasPrefix) || isFacebookClientToken(token)
    return isPublic ? "it has the form of a public key of an SDK" : nil
  }

  /// Messengers name people and groups as `number@host`. Mailboxes with numbers for names have fewer digits.
  static func isChatID(_ address: String) -> Bool {
    let name = address.prefix { $0 != "@" }
    let host = address.dropFirst(name.count + 1).lowercased()
    return chatHosts.contains(where: host.hasPrefix)
      || (name.count >= 12 && name.allSatisfy { $0.isNumber || $0 == "-" })
  }

  /// The app's number and 32 hex digits.
  private static func isFacebookClientToken(_ token: String) -> Bool {
    guard token.utf8.prefix(12).allSatisfy(\.isDigit) else { return false }
    let rest = token.drop(while: \.isNumber).replacing("%7C", with: "|")
    return rest.hasPrefix("|") && rest.count == 33
  }

  /// Analytics services take their key as the user of Basic authentication, with no password.
  static func isWriteKey(_ token: String) -> Bool {
    let text = Base64.decode(token)
    return text.count > 16 && text.last == UInt8(ascii: ":") && text.dropLast().allSatisfy(\.isAlphanumeric)
  }
}
