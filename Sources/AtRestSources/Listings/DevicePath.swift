import AtRestModel
import AtRestReading
import AtRestSupport

/// A path in a listing, split into its data container and the place inside that.
struct DevicePath {
  private static let kindByParent: [[String]: ContainerSummary.Kind] = [
    ["Containers", "Data", "Application"]: .app,
    ["Containers", "Shared", "AppGroup"]: .group,
    ["Containers", "Data", "PluginKitPlugin"]: .appExtension,
  ]

  private static let topFolders: Set = ["Documents", "Library", "tmp", "SystemData", "StoreKit"]

  private(set) var kind: ContainerSummary.Kind?
  private(set) var containerFolder: String?
  let inner: String

  /// Nil for a path that is in no data container.
  init?(absolute path: String) {
    let parts = Self.resolved(path)
    for index in parts.indices.dropFirst(3) where parts[index - 3] == "Containers" {
      guard let kind = Self.kindByParent[Array(parts[index - 3..<index])] else { continue }
      (self.kind, containerFolder, inner) = (kind, parts[index], parts[(index + 1)...].joined(separator: "/"))
      return
    }
    return nil
  }

  /// A path from either the device's root or the container's. A leading slash does not settle which.
  init?(listed path: String) {
    let parts = Self.resolved(path)
    let isAbsolute = path.utf8.first == 0x2F
    let startsInContainer = parts.first.map(Self.topFolders.contains) ?? true
    if isAbsolute || !startsInContainer, let onDevice = DevicePath(absolute: path) {
      self = onDevice
    } else if startsInContainer || !isAbsolute {
      inner = parts.joined(separator: "/")
    } else {
      return nil
    }
  }

  /// The parts of a path, with `.` and `..` worked out.
  static func resolved(_ path: String) -> [String] {
    path.pathParts.reduce(into: []) { parts, part in
      if part == ".." {
        _ = parts.popLast()
      } else if part != "." {
        parts.append(part)
      }
    }
  }
}
