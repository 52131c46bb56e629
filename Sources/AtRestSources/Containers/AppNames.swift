/// Says which apps a group's or an extension's id is named after.
struct AppNames: Sendable {
  /// Parts of an id that name neither a maker nor a product.
  private static let fillers: Set = [
    "com", "co", "org", "net", "gov", "ac", "io", "github", "gitlab", "group", "app", "apps", "ios", "iphone", "mobile",
    "shared",
  ]

  private let ids: Set<String>
  private var byMaker: [String: [String]] = [:]
  private var byMakerAndWord: [[String]: [String]] = [:]

  init(_ ids: Set<String>) {
    self.ids = ids
    for id in ids.sorted() {
      let parts = Self.parts(of: id)
      // The first part is a top-level domain, unless the id is too short to have one.
      let hasDomain = parts.count > 2 || (parts.count == 2 && parts[0].count <= 3)
      let words = parts.dropFirst(hasDomain ? 1 : 0).filter { !Self.fillers.contains($0) }
      guard let maker = words.first else { continue }
      byMaker[maker, default: []].append(id)
      for word in Set(words.dropFirst()) { byMakerAndWord[[maker, word], default: []].append(id) }
    }
  }

  /// The app whose whole id starts this one, or the longest of several.
  func app(spelledOutIn id: String) -> String? {
    let parts = id.split(separator: ".")
    return parts.indices.reversed().lazy.map { parts[...$0].joined(separator: ".") }.first(where: ids.contains)
  }

  /// The app that a shared name spells out, or else those of its maker's apps that have the most words in common with it.
  func apps(sharing id: String) -> [String] {
    let name = AccessGroup(id.hasPrefix("group.") ? String(id.dropFirst(6)) : id).name
    if let app = app(spelledOutIn: name) { return [app] }
    guard let (maker, words) = maker(of: name) else { return [] }
    var scores: [String: Int] = [:]
    for word in Set(words) {
      for app in byMakerAndWord[[maker, word]] ?? [] { scores[app, default: 0] += 1 }
    }
    guard let best = scores.values.max() else { return byMaker[maker] ?? [] }
    return scores.filter { $0.value == best }.keys.sorted()
  }

  func haveOneMaker(_ id: String, _ app: String) -> Bool {
    maker(of: id).flatMap { byMaker[$0.name] }?.contains(app) == true
  }

  /// A shared name may start with a domain or with the maker.
  private func maker(of id: String) -> (name: String, rest: ArraySlice<String>)? {
    let words = Self.parts(of: id).filter { !Self.fillers.contains($0) }
    let candidates = words.prefix(words.first?.count ?? 0 <= 3 ? 2 : 1)
    return candidates.firstIndex { byMaker[$0] != nil }.map { (words[$0], words[($0 + 1)...]) }
  }

  private static func parts(of id: String) -> [String] { id.lowercased().split(separator: ".").map(String.init) }
}
