extension Finding {
  /// A shell command that shows the value again.
  public var showCommand: String {
    let file = containerRoot.isEmpty ? path : "\(containerRoot)/\(path)"
    let words = concerns.contains(.fileName) ? ["ls", input] : ["show", input, file]
    let options = concerns.contains(.snapshot) ? ["--png", "snapshot.png"] : []
    return (["atrest"] + words.map { $0.hasPrefix("-") ? "./\($0)" : $0 } + options).map(\.shellQuoted).joined(
      separator: " ")
  }
}

extension String {
  fileprivate var shellQuoted: String {
    let isPlain = !isEmpty && allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "/._-@+,:".contains($0)) }
    return isPlain ? self : "'" + unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined() + "'"
  }
}
