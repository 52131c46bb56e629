import AtRestKit

/// How `atrest grep` writes what it found.
struct GrepStyle: Sendable {
  enum Listing {
    case lines, counts, pathsWithMatches, pathsWithoutMatch, nothing
  }

  /// In a line of text. `-o` and JSON have a match whole.
  private static let longestMatch = 400

  let listing: Listing
  let showsProblems: Bool
  private let isJSON: Bool
  private let showsOnlyMatches: Bool
  private let usesColour: Bool
  private let neverShowsPath: Bool
  private let alwaysShowsPath: Bool

  init(_ arguments: Arguments, inputCount: Int) throws {
    let listings: [(option: Option, listing: Listing)] = [
      (GrepOption.quiet, .nothing), (GrepOption.withMatches, .pathsWithMatches),
      (GrepOption.withoutMatch, .pathsWithoutMatch), (GrepOption.count, .counts),
    ]
    guard !arguments.has(GrepOption.withMatches) || !arguments.has(GrepOption.withoutMatch) else {
      throw AuditError("-l and -L cannot be given together")
    }
    listing = listings.first { arguments.has($0.option) }?.listing ?? .lines
    showsProblems = !arguments.has(GrepOption.noMessages)
    isJSON = arguments[GrepOption.format] == "json"
    showsOnlyMatches = arguments.has(GrepOption.onlyMatching)
    let when = arguments[GrepOption.colour] ?? "auto"
    usesColour = when == "always" || (when == "auto" && Console.usesColour)
    neverShowsPath = arguments.has(GrepOption.withoutPath)
    alwaysShowsPath = arguments.has(GrepOption.withPath) || inputCount > 1
  }

  /// How many lines of a file it needs.
  var mostLines: Int { listing == .lines || listing == .counts ? .max : 1 }

  /// One line or, where each match has its own, several.
  @Sendable func text(of line: MatchedLine, at place: PatternSearch.Place) -> String {
    if isJSON { return json(of: line, at: place) }
    let path = prefix(for: place)
    if showsOnlyMatches {
      return line.matches.map { path + painted($0.printable, .boldRed) }.joined(separator: "\n")
    }
    let location = line.location.isEmpty ? "" : field(line.location.printable, .green)
    let start = path + location + (line.isDeleted ? field("deleted", .yellow) : "")
    let matches = line.matches.map { $0.cut(to: Self.longestMatch) }
    // What a CI runner obeys may be split between a match and what is beside it.
    guard usesColour else { return start + Self.joined(matches, in: line.surroundings).printable }
    return start + Self.joined(matches.map { painted($0.printable, .boldRed) }, in: line.surroundings.map(\.printable))
  }

  /// What is printed once a file is done, if anything.
  func text(of result: PatternSearch.FileResult) -> String? {
    let place = result.place
    switch listing {
    case .pathsWithMatches where result.lineCount > 0, .pathsWithoutMatch where result.lineCount == 0 && result.isFile:
      guard isJSON else { return painted(place.shownPath.printable, .magenta) }
      return JSON.of(["container": place.container, "path": place.path, "file": place.shownPath]).line
    case .counts where result.lineCount > 0 || result.isFile:
      guard isJSON else { return prefix(for: place) + "\(result.lineCount)" }
      return JSON.of([
        "container": place.container, "path": place.path, "file": place.shownPath, "count": result.lineCount,
      ]).line
    default:
      return nil
    }
  }

  private func json(of line: MatchedLine, at place: PatternSearch.Place) -> String {
    let context = Self.joined(line.matches.map { $0.cut(to: Self.longestMatch) }, in: line.surroundings)
    return line.matches.map { match in
      JSON.of([
        "container": place.container, "path": place.path, "location": line.location, "value": match,
        "state": line.isDeleted ? "deleted" : "live", "context": context, "file": place.shownPath,
      ]).line
    }.joined(separator: "\n")
  }

  private static func joined(_ matches: [String], in surroundings: [String]) -> String {
    zip(surroundings, matches + [""]).reduce(into: "") { $0 += $1.0 + $1.1 }
  }

  private func prefix(for place: PatternSearch.Place) -> String {
    neverShowsPath || (place.isInput && !alwaysShowsPath) ? "" : field(place.shownPath.printable, .magenta)
  }

  private func field(_ text: String, _ colour: Colour) -> String { painted(text, colour) + painted(":", .cyan) }

  private func painted(_ text: String, _ colour: Colour) -> String { colour.applied(to: text, if: usesColour) }
}

extension String {
  /// Its first characters, and `…` if there are more.
  func cut(to length: Int) -> String {
    guard utf8.count > length, !unicodeScalars.dropFirst(length).isEmpty else { return self }
    return String(unicodeScalars.prefix(length)) + "…"
  }
}
