import AtRestReading
import AtRestSupport

/// A file of a bundle that may hold a key.
struct BundleFile {
  /// Who is likely to have written it. An app's key is seldom in a library.
  enum Author: Int {
    case app, appExtension, library, translator
  }

  private static let scriptEndings: Set<String> = ["js", "mjs", "cjs", "jsbundle", "bundle", "html", "htm"]
  /// Pictures, media, fonts, interfaces, models and signatures. Others of their kind are known by their content.
  private static let idleEndings: Set<String> = [
    "png", "jpg", "jpeg", "gif", "webp", "heic", "svg", "pdf", "car", "mp3", "mp4", "m4a", "mov", "wav", "caf", "ttf",
    "otf", "woff", "woff2", "css", "map", "nib", "storyboardc", "mom", "momd", "omo", "mlmodelc", "metallib",
    "mobileprovision", "xcprivacy", "swiftmodule", "stringsdict",
  ]
  private static let idleNames: Set<String> = ["_CodeSignature", "SC_Info", "PkgInfo", "NOTICES", "NOTICES.Z"]

  let entry: Entry
  let author: Author

  var isScript: Bool { Self.scriptEndings.contains(Self.ending(of: entry.name)) }

  /// The app's own first, and the small before the large, so that a bound leaves out the least.
  static func all(in files: FileSet) -> [BundleFile] {
    files.entries.compactMap(BundleFile.init).sorted {
      ($0.author.rawValue, $0.entry.size, $0.entry.path) < ($1.author.rawValue, $1.entry.size, $1.entry.path)
    }
  }

  private init?(_ entry: Entry) {
    let parts = entry.path.pathParts
    let endings = parts.map(Self.ending)
    // A folder may have such an ending by chance, as `www/google.map` has.
    let isIdle =
      Self.idleEndings.contains(endings.last ?? "") || parts.contains(where: Self.idleNames.contains)
      || endings.contains { ["nib", "storyboardc", "momd", "mlmodelc"].contains($0) }
    guard !isIdle else { return nil }
    self.entry = entry
    // Flutter compiles the app's Dart into this framework, and keeps its assets there.
    let isFlutterApp = parts.contains("App.framework") && !parts.contains("packages")
    if endings.contains("lproj") {
      author = .translator
    } else if (parts.contains("Frameworks") && !isFlutterApp) || parts.contains("node_modules") {
      author = .library
    } else {
      author = endings.dropLast().contains { $0 == "appex" || $0 == "app" || $0 == "bundle" } ? .appExtension : .app
    }
  }

  private static func ending(of name: String) -> String {
    name.lastIndex(of: ".").map { name[$0...].dropFirst().lowercased() } ?? ""
  }
}
