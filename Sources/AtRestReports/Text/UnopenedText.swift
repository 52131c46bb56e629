import AtRestFindings
import AtRestModel

/// The places that were not opened, for a terminal: a few one by one, and more by their files.
struct UnopenedText {
  static let mostListed = 5

  let unopened: Unopened
  /// The container whose paths need no qualifying.
  let main: String?

  func items(listingAll: Bool) -> [String] {
    let places = unopened.places
    guard places.count > 1 else { return places.map { "\(path(of: $0))\($0.within) \($0.remark)" } }
    let advice = "What might open them: \(unopened.needs.map(\.rawValue).joined(separator: ", "))"
    guard !listingAll && places.count > Self.mostListed else { return places.map(line) + [advice] }
    // A header is better proof than random bytes are.
    let files = places.grouped(by: \.opaque.file).sorted { hasHeader($0) && !hasHeader($1) }
    let rest = files.dropFirst(Self.mostListed)
    let more = "and \(rest.joined().count.counting("place")) in \(rest.count.counting("more file"))"
    return files.prefix(Self.mostListed).map(summary) + (rest.isEmpty ? [] : [more]) + [advice]
  }

  private func hasHeader(_ file: [Unopened.Place]) -> Bool { file.contains { $0.opaque.format != nil } }

  private func path(of place: Unopened.Place) -> String {
    place.opaque.path.qualified(by: place.opaque.container, unless: main)
  }

  private func line(_ place: Unopened.Place) -> String { "\(path(of: place))\(place.within) \(place.appearance)" }

  private func summary(_ file: [Unopened.Place]) -> String {
    file.count == 1 ? line(file[0]) : "\(path(of: file[0])) has \(file.count.grouped) places that look encrypted"
  }
}
