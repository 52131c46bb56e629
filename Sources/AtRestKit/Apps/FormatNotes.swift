import AtRestModel
import AtRestReading

extension [StoreResult] {
  /// What a report must say of findings in stores whose live data cannot be told from their deleted data.
  var notesOnFormats: [String] {
    let formats = compactMap { $0.hits.sightings.isEmpty ? nil : $0.summary.format }
    return Set(formats.filter { $0.traits.contains(.hidesDeletion) }.map(\.id)).sorted().map {
      "\($0) files are searched as raw bytes, so what is listed as live in one may be deleted data."
    }
  }
}
