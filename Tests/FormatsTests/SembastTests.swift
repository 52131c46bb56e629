import AtRestReading
import TestSupport
import Testing

@Suite struct SembastTests {
  private let file = #"""
    {"version":1,"sembast":1}
    {"key":1,"store":"shop","value":{"memo":"replaced"}}
    {"key":1,"store":"other","value":{"memo":"same key"}}
    {"key":"1","store":"shop","value":"string key"}
    {"key":"token","value":"removed"}
    {"key":1,"store":"shop","value":{"memo":"current","odd":"\"},{"}}
    {"key":"token","deleted":true}

    """#

  @Test func aRecordsLastLineIsLive() {
    let recording = Recording(file)
    #expect(recording.locations(of: "current") == ["line 6 › value › shop (key 1) › memo"])
    #expect(recording.locations(of: "same key") == ["line 3 › value › other (key 1) › memo"])
    #expect(recording.locations(of: "string key") == ["line 4 › value › shop.1"])
    #expect(recording.locations(of: "replaced", deleted: true) == ["line 2 › value › shop (key 1) › memo"])
    #expect(recording.locations(of: "removed", deleted: true) == ["line 5 › value › token"])
  }

  @Test func aTruncatedLineReplacesNothing() {
    let line = #"{"key":1,"store":"shop","value":{"memo":"cut"}}"#
    for length in 1..<line.count {
      let recording = Recording(file + line.prefix(length))
      #expect(recording.locations(of: "current").count == 1 && recording.problems.isEmpty)
    }
    #expect(Recording(file + line.dropLast()).locations(of: "cut") == ["line 8 › value › memo"])
  }

  @Test func aFileWithACodecIsReadAsText() {
    let recording = Recording(#"{"version":1,"sembast":1,"codec":"a"}"# + "\n" + "in a codec".bytes.base64)
    #expect(recording.locations(of: "in a codec") == ["line 2 › base64"] && recording.summary.format?.id != "sembast")
  }
}
