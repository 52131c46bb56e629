// These split at the byte, not the `Character`: a combining mark after a slash must not hide it.
extension String {
  package var pathParts: [String] {
    withBytes { path in
      var parts: [String] = []
      parts.reserveCapacity(path.occurrences(of: 0x2F) + 1)
      var start = 0
      while start < path.count {
        let end = path.firstIndex(of: 0x2F, from: start) ?? path.count
        if end > start { parts.append(path.slice(start, end).string) }
        start = end + 1
      }
      return parts
    }
  }

  package var lastPathPart: String { withBytes { $0.from($0.startOfLastPathPart).string } }

  /// The path of the enclosing folder, which is empty at the root.
  package var parentPath: String { withBytes { $0.upTo($0.startOfLastPathPart - 1).string } }

  /// This path and each enclosing folder, down to the empty path of the root.
  package var lineage: some Sequence<String> { sequence(first: self) { $0.isEmpty ? nil : $0.parentPath } }

  /// What is left of a path below one of its folders.
  package func relativePath(from folder: String) -> String {
    pathParts.dropFirst(folder.pathParts.count).joined(separator: "/")
  }

  package func appendingPath(_ part: String) -> String { isEmpty ? part : part.isEmpty ? self : self + "/" + part }
}

extension Bytes {
  fileprivate var startOfLastPathPart: Int { skipBack(from: count) { $0 != "/" } }
}
