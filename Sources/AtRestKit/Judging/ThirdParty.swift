import AtRestReading

/// An SDK that sends data to its maker, known by where it queues that data or by its hosts.
struct ThirdParty {
  let name: String
  /// Pieces of a path, in lower case.
  var paths: [String] = []
  /// Domains, each with its subdomains.
  var hosts: [String] = []

  /// The paths of Crashlytics, Sentry, Amplitude, Mixpanel, Segment and Datadog are from their source code.
  /// The other paths, and all the hosts, are unverified.
  static let all = [
    ThirdParty(
      name: "Crashlytics", paths: ["com.crashlytics"],
      hosts: ["crashlytics.com", "crashlyticsreports-pa.googleapis.com"]),
    ThirdParty(
      name: "Google Analytics", paths: ["google/measurement/", "google-sdks-events/"],
      hosts: ["app-measurement.com", "google-analytics.com", "firebaselogging-pa.googleapis.com"]),
    ThirdParty(name: "Sentry", paths: ["io.sentry/", "sentrycrash/"], hosts: ["sentry.io"]),
    ThirdParty(name: "Amplitude", paths: ["amplitude/", "com.amplitude."], hosts: ["amplitude.com"]),
    ThirdParty(name: "Mixpanel", paths: ["_mpdb.sqlite", "preferences/mixpanel."], hosts: ["mixpanel.com"]),
    ThirdParty(
      name: "Segment",
      paths: ["-segment-events", "com.segment.storage.", "application support/segment/", "documents/segment/"],
      hosts: ["segment.io", "segment.com"]),
    ThirdParty(
      name: "Datadog", paths: ["com.datadoghq"],
      hosts: ["datadoghq.com", "datadoghq.eu", "browser-intake-datadoghq.com"]),
    ThirdParty(name: "AppsFlyer", paths: ["caches/appsflyer"], hosts: ["appsflyer.com", "appsflyersdk.com"]),
    ThirdParty(name: "Braze", hosts: ["braze.com", "braze.eu", "appboy.com"]),
    ThirdParty(name: "Adjust", hosts: ["adjust.com"]),
    ThirdParty(name: "Branch", hosts: ["branch.io"]),
    ThirdParty(name: "Bugsnag", paths: ["com.bugsnag."], hosts: ["bugsnag.com"]),
    ThirdParty(name: "Facebook", hosts: ["graph.facebook.com"]),
  ]

  static func owning(path: String, trail: [OwnedStep]) -> ThirdParty? {
    let path = path.lowercased()
    let authority = trail.first { $0.role == .url }?.name.pathParts.dropFirst().first?.prefix { $0 != "?" }
    let host = "." + (authority?.split(separator: "@").last?.prefix { $0 != ":" }.lowercased() ?? "")
    return all.first { $0.paths.contains(where: path.contains) || $0.hosts.contains { host.hasSuffix("." + $0) } }
  }
}
