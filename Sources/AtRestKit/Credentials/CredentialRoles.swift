import AtRestMatching
import AtRestModel
import AtRestSupport

/// Decides which of the tokens that the detectors found in one app sign somebody in. What a value does in one place
/// counts in all: a token that was sent in a header is a credential under any name, and a push token is none.
struct CredentialRoles {
  private enum Role {
    case credential
    /// The session of a site that a web view visited.
    case foreignSession
    case other(reason: String)
    /// Not worth a line in the report.
    case nothing
  }

  /// A reply with more different tokens than this is a list of things that each have one.
  static let mostOfOneUser = 3

  private var maker: Maker
  private var presented: Set<String> = []
  /// Values that have a credential's name or form somewhere other than an SDK's server.
  private var kept: Set<String> = []
  /// Values that do another job wherever they are, and which job.
  private var reasons: [String: String] = [:]
  /// Values that an SDK showed to its server, and which SDK.
  private var sdkKeys: [String: String] = [:]

  init(in containers: [SearchedContainer]) {
    let named = containers.first { $0.container.belongsToApp && !$0.container.isAnonymous }
    maker = Maker(ofApp: named.map { $0.target.grouping.app(of: $0.container) })
    for result in containers.lazy.flatMap(\.results) {
      for sighting in result.hits.sightings where sighting.detector?.kind != nil {
        learn(from: TokenPlace(of: sighting, at: result.path))
      }
    }
  }

  /// For traffic, which names no app.
  init(at places: [TokenPlace], ownHosts: [String]) {
    maker = Maker(ofApp: nil)
    for host in ownHosts { maker.adopt(host) }
    for place in places { learn(from: place) }
  }

  /// Those of a place's values that sign somebody in.
  func credentials(at place: TokenPlace) -> [String] {
    if place.sighting.cookie != nil, case .other = role(ofCookieAt: place) { return [] }
    let secrets = place.sighting.secrets.keys
    // A capture can list millions of things, too many to weigh one by one.
    let isList = secrets.count > Self.mostOfOneUser && place.sighting.claim != .firm && place.isInReply
    return secrets.filter { isList ? presented.contains($0) : doubt(about: $0, at: place) == nil }
  }

  private mutating func learn(from place: TokenPlace) {
    let sighting = place.sighting
    let secrets = sighting.secrets.keys
    if sighting.detector?.kind == .pushToken {
      for secret in secrets { reasons[secret] = "it is for push notifications" }
    } else if let server = place.server {
      if place.isInReply {
        for secret in secrets { reasons[secret] = "\(server.name) issued it" }
      } else if place.isPresented || sighting.claim != .firm {
        for secret in secrets { sdkKeys[secret] = server.name }
      }
    } else if place.otherJob == nil {
      if sighting.claim == .firm { kept.formUnion(secrets) }
      guard place.isPresented, sighting.claim == .firm || sighting.claim == .bare else { return }
      let credentials = secrets.filter { HarmlessForms.reason(for: $0) == nil && !HarmlessForms.isWriteKey($0) }
      presented.formUnion(credentials)
      if let host = place.host, !credentials.isEmpty { maker.adopt(host) }
    }
  }

  func applied(to searched: SearchedContainer) -> SearchedContainer {
    var searched = searched
    apply(to: &searched.results)
    if var earlier = searched.earlier {
      apply(to: &earlier.results)
      searched.earlier = earlier
    }
    return searched
  }

  private func apply(to results: inout [StoreResult]) {
    // Chosen first, so that the results are not copied where there is none.
    let withTokens = results.indices.filter { results[$0].hits.sightings.contains { $0.detector?.kind != nil } }
    for index in withTokens {
      let path = results[index].path
      results[index].hits.sightings = results[index].hits.sightings.compactMap { applied(to: $0, at: path) }
    }
  }

  private func applied(to sighting: Sighting, at path: String) -> Sighting? {
    guard let detector = sighting.detector, let kind = detector.kind else { return sighting }
    var sighting = sighting
    switch role(of: kind, at: TokenPlace(of: sighting, at: path)) {
    case .credential:
      break
    case .foreignSession:
      sighting.isForeign = true
      sighting.detail = "the site seems not to be the app's own"
    case .other(let reason):
      sighting.subject = .dismissed(detector)
      sighting.detail = reason
    case .nothing:
      return nil
    }
    return sighting
  }

  private func role(of kind: Detector.Kind, at place: TokenPlace) -> Role {
    let secrets = place.sighting.secrets.keys.sorted()
    switch kind {
    case .recoveryPhrase, .pushToken:
      return .credential
    case .address:
      return secrets.allSatisfy(HarmlessForms.isChatID) ? .nothing : .credential
    case .password:
      return place.sighting.claim == .inSourceCode || place.isInSourceCode
        ? .other(reason: "it is in source code") : .credential
    case .token, .key, .cookie:
      // One credential among a place's values is enough.
      let doubts = secrets.lazy.map { doubt(about: $0, at: place) }
      guard doubts.contains(nil) else { return .other(reason: doubts.first.flatMap { $0 } ?? "") }
      return place.sighting.cookie == nil ? .credential : role(ofCookieAt: place)
    }
  }

  private func role(ofCookieAt place: TokenPlace) -> Role {
    guard let host = place.host, !maker.owns(host: host) else { return .credential }
    if place.sighting.claim == .vague {
      return .other(reason: "nothing names it a session, and the site may be another's")
    }
    return maker.isKnown ? .foreignSession : .credential
  }

  /// Why a value seems to sign nobody in, if it does.
  private func doubt(about secret: String, at place: TokenPlace) -> String? {
    if let reason = HarmlessForms.reason(for: secret) { return reason }
    if presented.contains(secret) { return nil }
    if let reason = reasons[secret] { return reason }
    if let sdk = sdkKeys[secret], !kept.contains(secret) { return "it seems to belong to \(sdk)" }
    if let host = place.host, maker.isKnown, !maker.owns(host: host), HarmlessForms.isWriteKey(secret) {
      return "it has the form of a public key of an SDK"
    }
    if let job = place.otherJob { return "it is for \(job)" }
    let isBuiltIn = place.sighting.claim == .firm && place.sighting.detector?.kind == .key
    if place.isInSourceCode && !isBuiltIn { return "it is in source code" }
    switch place.sighting.claim {
    case .firm: return nil
    case .otherJob: return "its name does not say that it signs in"
    case .unlikelySession: return "it looks like a visitor's session or an analytics script's"
    case .inSourceCode: return "it is in source code"
    case .inFileLink: return "it is in a link to one file"
    case .bare, .apiKey, .vague: return place.sighting.cookie == nil ? doubt(aboutUnnamed: secret, at: place) : nil
    }
  }

  /// For a value whose name does not say that it signs in.
  private func doubt(aboutUnnamed secret: String, at place: TokenPlace) -> String? {
    if secret.hasPrefix("sk-") || secret.hasPrefix("sk_") { return nil }
    if let sdk = place.sdk(beside: maker) { return "it seems to belong to \(sdk)" }
    if place.isPresented { return nil }
    // Servers send tokens for a hundred jobs. One that the app itself keeps is more often the user's.
    let isVague = place.sighting.claim == .vague && !place.isNamed(after: maker)
    if isVague && (place.isInExchange || place.sighting.detector?.kind == .key) {
      return "its name does not say that it signs in"
    }
    let isOneOfMany = place.sighting.secrets.count > Self.mostOfOneUser && (place.isInReply || isVague)
    if place.standsForThing || place.isInOtherReply || isOneOfMany {
      return "it seems to stand for a thing, and not for a user"
    }
    // Apps post the 32 bytes that Apple's push service gives them.
    let isLikePushToken = secret.utf8.count == 64 && secret.utf8.allSatisfy(\.isHexDigit)
    return isLikePushToken && place.isInRequestBody ? "it seems to be for push notifications" : nil
  }
}
