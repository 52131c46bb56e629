import TestSupport
import Testing

@Suite struct MarkupTests {
  @Test func locatesXMLByLineAndPath() {
    let recording = Recording(
      """
      <?xml version="1.0"?>
      <map owner='a &lt; b > c'>
        <string name="pw">x&amp;y</string><int name="pin" value="4711"/>
        <user id="7"><bio><![CDATA[1 <b> &amp;]]></bio></user>
        <!-- left over -->
      </map>
      """)
    #expect(recording.locations(of: "a < b > c") == ["line 2 › map › @owner"])
    #expect(recording.locations(of: "x&y") == ["line 3 › map › string › pw"])
    #expect(recording.locations(of: "4711") == ["line 3 › map › int › pin"])
    #expect(recording.locations(of: "1 <b> &amp;") == ["line 4 › map › user › bio"])
    #expect(recording.locations(of: "left over") == ["line 5 › map › comment"])
    #expect(recording.problems.isEmpty)
  }

  @Test func locatesHTMLByItsInnermostElement() {
    let recording = Recording(
      """
      <!DOCTYPE html><html><head><meta name="csrf" content="tok">
      <script>if (a<b) go();
      var s = {"pw": "scripted"};</SCRIPT></head>
      <body><p>1 < 2<br>&#104;i<input id=f1 value=typed name=pw disabled></body>
      """)
    #expect(recording.locations(of: "tok") == ["line 1 › meta › csrf"])
    #expect(recording.locations(of: "scripted") == ["line 2 › script › line 3 › pw"])
    #expect(recording.locations(of: "1 < 2") == ["line 4 › p"])
    #expect(recording.locations(of: "hi") == ["line 4 › p"])
    #expect(recording.locations(of: "typed") == ["line 4 › input › pw"])
    #expect(recording.locations(of: "disabled") == ["line 4 › input"])
  }

  @Test func aValueOfOneLineHasNoLineNumber() {
    #expect(Recording(#"{"body": "<a><b>inner</b></a>"}"#).locations(of: "inner") == ["body › a › b"])
  }

  @Test(arguments: [
    ("<a x=\"cut", "line 1 › a › @x"), ("<a x=''><!-- cut", "line 1 › a › comment"),
    ("<a x=''><![CDATA[cut", "line 1 › a"), ("<html><script>cut", "line 1 › script"), ("<a></b></a>cut", "line 1"),
  ])
  func keepsWhatIsNeverClosed(text: String, location: String) {
    #expect(Recording(text).locations(of: "cut") == [location])
  }

  @Test(arguments: [
    "<6162 6364>", "<dead beef>", "<Notice>: started", "<NSThread: 0x1>{name = main}", "<- sent", "<me@example.org>",
  ])
  func leavesOtherTextWhole(text: String) {
    #expect(Recording(text).locations(of: text) == [""])
  }
}
