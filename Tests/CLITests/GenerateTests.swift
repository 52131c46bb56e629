import TestSupport
import Testing

@Suite struct GenerateTests {
  @Test(arguments: [("sc", "scan"), ("scan --fail-o", "--fail-on"), ("scan x --fail-on me", "medium")])
  func bashCompletes(typed: String, completion: String) throws {
    let run = try Run(
      shell: """
        eval "$($ATREST generate bash)"; COMP_WORDS=(atrest \(typed)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _atrest; echo "${COMPREPLY[@]}"
        """)
    #expect(run.output == completion + "\n")
  }

  @Test func theManPageHasTheOptionsAndExitCodes() throws {
    let page = try Run("generate", "man").output
    #expect(
      page.hasPrefix(".TH ATREST 1") && page.contains(#"\-\-fail\-on SEVERITY"#) && page.contains(".SH EXIT STATUS"))
  }
}
