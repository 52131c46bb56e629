/// What words say about a token's job.
package enum TokenJob {
  /// Jobs besides signing in, with the words that give each away.
  private static let otherJobs: [(job: String, words: Set<String>)] = [
    ("guarding forms", ["csrf", "xsrf"]),
    ("push notifications", ["push", "apns", "fcm", "gcm", "voip", "notification", "notifications"]),
    (
      "telling people from bots",
      [
        "captcha", "recaptcha", "hcaptcha", "turnstile", "arkose", "px", "waf", "attest", "attestation", "appcheck",
        "integrity",
      ]
    ),
    (
      "analytics or advertising",
      ["ads", "analytics", "attribution", "tracking", "telemetry", "metrics", "collector", "impression"]
    ),
  ]
  /// Around a token that has no name of its own, these say that it stands for a thing.
  private static let things: Set = [
    "device", "devices", "page", "paging", "pagination", "cursor", "sync", "upload", "share", "invite", "image",
    "photo",
    "video", "media", "url", "link", "href", "src", "receipt", "experiment",
  ]

  package static func other(namedIn words: [String]) -> String? {
    otherJobs.first { !$0.words.isDisjoint(with: words) }?.job
  }

  package static func namesThing(_ words: [String]) -> Bool { !things.isDisjoint(with: words) }
}
