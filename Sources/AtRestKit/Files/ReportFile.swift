import AtRestFindings
import AtRestInput
import AtRestModel
import Foundation

extension Report {
  private struct Versioned: Decodable {
    let schemaVersion: Int
  }

  /// Reads a report that was saved as JSON. A path of `-` is standard input.
  public init(contentsOfFile path: String) throws {
    let file = try UserFile(path: path, limit: 2 << 30)
    let data = Data(try SavedText.decode(file.bytes, name: file.name).utf8)
    guard let version = try? JSONDecoder().decode(Versioned.self, from: data).schemaVersion else {
      throw AuditError("\(file.name): not a whole atrest report; save one with --format json")
    }
    guard version <= Self.currentSchemaVersion else {
      throw AuditError("\(file.name): a report of schema version \(version), which needs a newer atrest")
    }
    do {
      self = try JSONDecoder().decode(Report.self, from: data)
    } catch let error as DecodingError {
      throw AuditError("\(file.name): the report is damaged at \(error.place)")
    } catch {
      throw AuditError("\(file.name): the report is damaged: \(error)")
    }
  }
}

extension DecodingError {
  fileprivate var place: String {
    let path: [any CodingKey] =
      switch self {
      case .keyNotFound(let key, let context): context.codingPath + [key]
      case .typeMismatch(_, let context), .valueNotFound(_, let context), .dataCorrupted(let context):
        context.codingPath
      @unknown default: []
      }
    return path.map { $0.intValue.map(String.init) ?? $0.stringValue }.joined(separator: "/")
  }
}
