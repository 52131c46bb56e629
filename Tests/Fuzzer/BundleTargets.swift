import AtRestFormats
import AtRestModel
import AtRestReading
import TestSupport

@testable import AtRestKit

/// The files of a bundle that are read for keys.
extension FuzzTarget {
  static func bundleConstants() -> [FuzzTarget] {
    let context = ReadContext(registry: .withoutPrograms, limits: .fuzzing)
    let files = [("mach-o", "Main"), ("hermes", "main.jsbundle"), ("script", "app.js"), ("settings", ".env")]
    return files.map { name, path in
      FuzzTarget(name, corpus: [name]) { input in
        let entry = Entry(path: path, bytes: FuzzCorpus.files(in: input)[0].bytes)
        _ = BundleConstants(in: FileSet([entry]), context: context)
      }
    }
  }
}
