import AtRestModel
import AtRestReading

/// Reads a capture of either kind to its end, or says what is wrong with it.
enum CaptureFile {
  static func read(_ source: any ByteStream, named name: String, _ take: (Exchange) throws -> Void) throws {
    let stream = CaptureStream(source)
    var count = 0
    func counted(_ exchange: Exchange) throws {
      var exchange = exchange
      if stream.hasDropped && !exchange.response.isAsset { exchange.shortfalls.insert(.tooLarge) }
      stream.hasDropped = false
      count += 1
      try take(exchange)
    }
    do {
      _ = try stream.take("\u{FEFF}")
      switch CaptureKind(start: try stream.ahead(), fileName: name) {
      case .har: try HARReader(stream).read(counted)
      case .burp: try BurpReader(stream).read(counted)
      case .other(let kind): throw CaptureStream.Fault.otherKind(kind)
      }
      guard try stream.peek() == nil else { throw CaptureStream.Fault.malformed("more follows the capture's end") }
    } catch let fault as CaptureStream.Fault {
      let place = count == 0 ? "before its first request ends" : "after request \(count)"
      switch fault {
      case .cutShort: throw AuditError("\(name): the capture is cut short \(place). Export it again.")
      case .malformed(let cause): throw AuditError("\(name): \(cause), \(place). Export the capture again.")
      case .otherKind(let kind): throw AuditError("\(name): this is \(kind.name). \(kind.advice)")
      }
    }
  }
}
