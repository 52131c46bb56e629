import AtRestMatching
import AtRestModel
import AtRestReading
import AtRestSupport

/// The keyboard learns single words, so its cache never holds a seed of several words in one piece.
struct KeyboardWords: Sendable {
  private static let shortestWord = 3

  /// For each word, the index of the seed that it is from.
  private let owners: [Int]
  /// Few inputs have a keyboard's cache, so the words are compiled only when one turns up.
  private let scanners: ObjectPool<Result<StoreScanner, any Error>>
  private let listsWeakMatches: Bool

  init(of seeds: [Seed], context: ReadContext, listsWeakMatches: Bool) {
    let words = seeds.enumerated().flatMap { index, seed in Self.words(of: seed).map { (owner: index, word: $0) } }
    owners = words.map(\.owner)
    self.listsWeakMatches = listsWeakMatches
    scanners = ObjectPool {
      Result {
        let matcher = try Matcher(seeds: words.map { Seed(name: "word", value: $0.word) })
        return StoreScanner(matcher: matcher, context: context, listsWeakMatches: true)
      }
    }
  }

  /// Empty for a seed that is one word. Everyone's keyboard knows the domain of an address.
  private static func words(of seed: Seed) -> [String] {
    // The runs of letters in a token would meet the keyboard's words by chance.
    guard !seed.isFromTraffic || seed.kind == .password else { return [] }
    let own = seed.kind == .email ? seed.value.prefix { $0 != "@" } : seed.value[...]
    let words = own.split { !$0.isLetter }.filter { $0.count >= shortestWord }.map { $0.lowercased() }.withoutRepeats
    return words == [seed.value.lowercased()] ? [] : words
  }

  /// Adds each seed whose words are all in the store, and a weak match for each of which only some are.
  func search(_ store: Store, addingTo result: inout StoreResult) {
    do {
      add(try scanners.withObject { try $0.get().scan(store) }.hits.sightings.filter { !$0.isDigest }, to: &result.hits)
    } catch {
      result.problems.append(ReadProblem(error: ReadError(error), trail: []))
    }
  }

  private func add(_ found: [Sighting], to hits: inout HitCollector.Result) {
    let foundWhole = Set(hits.sightings.filter { !$0.isWeak }.compactMap(\.seedIndex))
    let byOwner = Dictionary(grouping: found) { $0.seedIndex.map { owners[$0] } ?? 0 }
    for (seed, words) in byOwner.sorted(by: { $0.key < $1.key }) where !foundWhole.contains(seed) {
      let count = Set(words.map(\.seedIndex)).count
      let isWeak = count < max(2, owners.count { $0 == seed })
      guard !isWeak || listsWeakMatches else {
        hits.weakMatches[seed, default: 0] += 1
        continue
      }
      let stored = words.compactMap(\.stored?.match).withoutRepeats.joined(separator: ", ")
      hits.sightings.append(
        Sighting(
          subject: .seed(seed), trail: [OwnedStep(format: "keyboard", role: .part, name: "separate words")],
          isWeak: isWeak, stored: StoredText(stored)))
    }
  }
}
