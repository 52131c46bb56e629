import AtRestInput
import AtRestModel

/// The seeds in a file that a person saved: JSON, CSV, .env, or one value a line.
public struct SeedsFile: Sendable {
  public let seeds: [Seed]
  /// What had to be assumed in reading it.
  public let warnings: [String]

  /// Reads a file, or standard input for `-`. Values without names are called `seed-N`, counting from `firstNumber`.
  public init(path: String, firstNumber: Int = 1) throws {
    let file = try UserFile(path: path)
    let contents = try SeedFile.parse(file.bytes, fileName: file.name, firstNumber: firstNumber)
    seeds = contents.seeds
    warnings = contents.warnings
  }
}
