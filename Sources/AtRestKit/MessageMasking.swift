import AtRestMatching
import AtRestModel

extension String {
  /// A message without the seeds, for an error that comes before there is a report.
  package func masking(_ seeds: [Seed]) -> String {
    guard let matcher = try? Matcher(seeds: seeds) else { return self }
    return Redactor(matcher: matcher, reveals: false).shown(self)
  }
}
