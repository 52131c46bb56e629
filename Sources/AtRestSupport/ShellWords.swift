import Foundation

extension String {
  /// As one word that sh, bash and zsh take for text.
  package var shellWord: String {
    let isPlain =
      withBytes {
        !$0.isEmpty && $0[0] != "=" && $0.allSatisfy { $0.isAlphanumeric || Bytes("/._-@+,:=").contains($0) }
      }
    // A literal search, since a combining mark would make a quote part of another character.
    return isPlain ? self : "'\(replacingOccurrences(of: "'", with: #"'\''"#, options: .literal))'"
  }

  /// A path that no command takes for an option.
  package var asOperand: String { hasPrefix("-") ? "./\(self)" : self }
}

extension [String] {
  package var commandLine: String { map(\.shellWord).joined(separator: " ") }
}
