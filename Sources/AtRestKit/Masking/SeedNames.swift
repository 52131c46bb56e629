import AtRestMatching
import AtRestModel

extension [Seed] {
  /// The seeds, with a number in place of each name that holds a value. A name stands in for its value in a report.
  var safelyNamed: [Seed] {
    var values = SecretIndex()
    // A password that is `password` gives nothing away by its name.
    for seed in self where !seed.isShort && Seed.Kind(rawValue: seed.value.lowercased()) == nil {
      values.add(seed.value, as: seed.name)
    }
    return enumerated().map { index, seed in
      var seed = seed
      if seed.name.withBytes({ !values.concealments(in: $0).isEmpty }) { seed.name = "seed number \(index + 1)" }
      return seed
    }
  }
}
