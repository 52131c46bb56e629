import AtRestSupport

/// What `NSKeyedArchiver` writes: a table of objects that refer to each other by UID. It borrows like its nodes.
package struct KeyedArchive {
  package typealias Node = BinaryPlist.Node

  /// Bounds the search of a class description, which many objects share. Real ones have two or three entries.
  private static let largestClassDescription = 8

  let top: Node
  let objects: Node

  /// Fails if the node is not the outermost dictionary of an archive.
  package init?(_ node: Node) {
    guard let objects = node["$objects"], objects.kind == .array, let top = node["$top"], top.kind == .dictionary
    else { return nil }
    (self.top, self.objects) = (top, objects)
  }

  /// The object under `root`, or under the only key of `$top`.
  package var root: Node? { (top.count == 1 ? top.value(at: 0) : top["root"]).flatMap(resolve) }

  /// The object that a UID leads to, or nil for `$null` and a UID that leads nowhere. Any other node is itself.
  package func resolve(_ node: Node) -> Node? {
    guard let uid = node.uid else { return node }
    return objects[uid].flatMap { uid == 0 && $0.narrowText.equals("$null") ? nil : $0 }
  }

  /// An object's property. A mutable string or data object gives the string or data that it wraps.
  package func value(_ key: String, of object: Node) -> Node? {
    guard let value = object[key].flatMap(resolve) else { return nil }
    return (value["NS.data"] ?? value["NS.string"] ?? value["NS.bytes"]).flatMap(resolve) ?? value
  }

  package func className(of object: Node) -> String? { classNameNode(of: object)?.string }

  func classNameNode(of object: Node) -> Node? {
    guard let description = object["$class"].flatMap(resolve), description.count <= Self.largestClassDescription
    else { return nil }
    return description["$classname"]
  }
}
