import AtRestReading
import AtRestSupport

/// An SDK that sends data to its maker, known by where it queues that data or by its hosts.
struct ThirdParty {
  let name: String
  /// Pieces of a path, in lower case.
  var paths: [StaticString] = []
  /// Domains, each with its subdomains.
  var hosts: [String] = []
  /// Whether what its servers issue may be a user's credential.
  var signsUsersIn = false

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
    ThirdParty(name: "Adjust", hosts: ["adjust.com", "adjust.world", "adjust.net.in"]),
    ThirdParty(name: "Branch", hosts: ["branch.io"]),
    ThirdParty(name: "Bugsnag", paths: ["com.bugsnag."], hosts: ["bugsnag.com"]),
    ThirdParty(name: "Facebook", hosts: ["graph.facebook.com"], signsUsersIn: true),
    ThirdParty(
      name: "Firebase",
      hosts: [
        "firebaseinstallations.googleapis.com", "firebaseremoteconfig.googleapis.com",
        "firebaseappcheck.googleapis.com",
        "firebaseinappmessaging.googleapis.com", "firebasedynamiclinks.googleapis.com", "fcmtoken.googleapis.com",
        "device-provisioning.googleapis.com",
      ]),
    ThirdParty(name: "Google Ads", hosts: ["doubleclick.net", "googleadservices.com", "googlesyndication.com"]),
    ThirdParty(name: "Airship", hosts: ["urbanairship.com", "asnapieu.com"]),
    ThirdParty(name: "App Center", hosts: ["appcenter.ms"]),
    ThirdParty(name: "AppLovin", hosts: ["applovin.com", "applvn.com"]),
    ThirdParty(name: "Apptentive", hosts: ["apptentive.com"]),
    ThirdParty(name: "Flurry", hosts: ["flurry.com"]),
    ThirdParty(name: "Instabug", hosts: ["instabug.com"]),
    ThirdParty(name: "Iterable", hosts: ["iterable.com"]),
    ThirdParty(name: "Kochava", hosts: ["kochava.com"]),
    ThirdParty(name: "LaunchDarkly", hosts: ["launchdarkly.com"]),
    ThirdParty(name: "mParticle", hosts: ["mparticle.com"]),
    ThirdParty(name: "New Relic", hosts: ["newrelic.com", "nr-data.net"]),
    ThirdParty(name: "OneSignal", hosts: ["onesignal.com"]),
    ThirdParty(name: "Optimizely", hosts: ["optimizely.com"]),
    ThirdParty(name: "RevenueCat", hosts: ["revenuecat.com"]),
    ThirdParty(name: "Singular", hosts: ["singular.net"]),
    ThirdParty(name: "Statsig", hosts: ["statsig.com", "statsigapi.net", "featuregates.org"]),
  ]

  /// They hold no references, which each finding would have to retain.
  private static let pathPieces = all.indices.flatMap { owner in all[owner].paths.map { (piece: $0, owner: owner) } }

  static func owning(path: String, trail: [OwnedStep]) -> ThirdParty? {
    let owner = path.lowercased().withBytes { path in
      pathPieces.first { path.firstIndex(of: Bytes($0.piece)) != nil }.map { all[$0.owner] }
    }
    return owner ?? trail.host.flatMap(serving)
  }

  static func serving(_ host: String) -> ThirdParty? {
    all.first { $0.hosts.contains { host == $0 || host.hasSuffix("." + $0) } }
  }
}

extension [OwnedStep] {
  /// Of the HTTP exchange that the trail leads through, in lower case.
  var host: String? {
    let authority = first { $0.role == .url }?.name.pathParts.dropFirst().first?.prefix { $0 != "?" }
    return authority?.split(separator: "@").last?.prefix { $0 != ":" }.lowercased()
  }
}
