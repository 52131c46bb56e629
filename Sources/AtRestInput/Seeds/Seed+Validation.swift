import AtRestModel
import Foundation

extension Seed {
  /// Reads `NAME=VALUE`, split at the first `=`. The value is taken exactly as given.
  package init(argument: String) throws {
    let scalars = argument.unicodeScalars
    guard let sign = scalars.firstIndex(of: "=") else {
      throw AuditError("a seed has no name. Write it as NAME=VALUE, such as password=VALUE.")
    }
    self.init(name: String(scalars[..<sign]).withoutOuterSpace, value: String(scalars[sign...].dropFirst()))
    if let defect { throw AuditError("a seed \(defect) Write it as NAME=VALUE.") }
  }

  /// The rest of a sentence that starts with the seed.
  var defect: String? {
    if name.allSatisfy(\.isWhitespace) { return "has no name. Give it one." }
    return value.allSatisfy(\.isWhitespace) ? "has an empty value. Fill it in or remove the seed." : nil
  }
}

/// Checks seeds that were gathered from several places, and drops repeats.
package func validated(_ seeds: [Seed]) throws -> [Seed] {
  var result: [Seed] = []
  var indexByName: [String: Int] = [:]
  for (number, seed) in zip(1..., seeds) {
    var subject: String {
      let mayLeak = seeds.contains { seed.name.range(of: $0.value, options: .caseInsensitive) != nil }
      return mayLeak || seed.name.isEmpty ? "seed number \(number)" : "the seed \(seed.name.debugDescription)"
    }
    if let defect = seed.defect { throw AuditError("\(subject) \(defect)") }
    guard let index = indexByName[seed.name] else {
      indexByName[seed.name] = result.count
      result.append(seed)
      continue
    }
    guard result[index].value == seed.value else {
      throw AuditError("\(subject) is given twice, with different values. Give each value a name of its own.")
    }
    // A kind that was stated wins over the one that the name suggests.
    let guess = Seed.Kind(guessedFrom: seed.name)
    if result[index].kind == guess {
      result[index].kind = seed.kind
    } else if seed.kind != guess && seed.kind != result[index].kind {
      throw AuditError("\(subject) is given twice, with different kinds. Keep one of them.")
    }
  }
  return result
}
