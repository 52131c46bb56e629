// swift-tools-version: 6.1
import PackageDescription

func system(_ name: String, pkgConfig: String, apt: String, brew: String) -> Target {
  .systemLibrary(name: name, pkgConfig: pkgConfig, providers: [.apt([apt]), .brew([brew])])
}

let reading: [Target.Dependency] = ["AtRestModel", "AtRestReading", "AtRestSupport"]
let families: [Target.Dependency] = [
  "AtRestArchives", "AtRestDatabases", "AtRestDocuments", "AtRestMobileStores", "AtRestPictures",
]

let package = Package(
  name: "atrest",
  platforms: [.macOS(.v15)],
  products: [
    .executable(name: "atrest", targets: ["AtRestCLI"]),
    .library(name: "AtRestKit", targets: ["AtRestKit"]),
  ],
  targets: [
    .systemLibrary(name: "CPlatform"),
    .target(name: "CVectors"),
    system("CArchive", pkgConfig: "libarchive", apt: "libarchive-dev", brew: "libarchive"),
    system("CCrypto", pkgConfig: "libcrypto", apt: "libssl-dev", brew: "openssl@3"),
    system("CLZ4", pkgConfig: "liblz4", apt: "liblz4-dev", brew: "lz4"),
    system("CPCRE2", pkgConfig: "libpcre2-8", apt: "libpcre2-dev", brew: "pcre2"),
    system("CPlist", pkgConfig: "libplist-2.0", apt: "libplist-dev", brew: "libplist"),
    system("CPNG", pkgConfig: "libpng", apt: "libpng-dev", brew: "libpng"),
    system("CSQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev", brew: "sqlite"),
    system("CTurboJPEG", pkgConfig: "libturbojpeg", apt: "libturbojpeg0-dev", brew: "jpeg-turbo"),
    system("CVectorscan", pkgConfig: "libhs", apt: "libvectorscan-dev", brew: "vectorscan"),
    system("CZlib", pkgConfig: "zlib", apt: "zlib1g-dev", brew: "zlib"),

    .target(name: "AtRestModel"),
    .target(name: "AtRestSupport", dependencies: ["CCrypto", "CVectors"]),
    .target(name: "AtRestInput", dependencies: ["AtRestModel", "AtRestSupport"]),
    .target(name: "AtRestReading", dependencies: ["AtRestModel", "AtRestSupport", "CVectors", "CZlib"]),
    .target(name: "AtRestCodecs", dependencies: ["AtRestSupport", "CPNG", "CTurboJPEG", "CZlib"]),
    .target(name: "AtRestArchives", dependencies: reading + ["CArchive", "CLZ4"]),
    .target(name: "AtRestDocuments", dependencies: reading + ["CPlist"]),
    .target(name: "AtRestDatabases", dependencies: reading + ["AtRestDocuments", "CSQLite"]),
    .target(name: "AtRestMobileStores", dependencies: reading + ["AtRestArchives", "AtRestCodecs", "AtRestDocuments"]),
    .target(name: "AtRestPictures", dependencies: reading + ["AtRestArchives", "AtRestCodecs"]),
    .target(name: "AtRestCiphers", dependencies: ["AtRestReading", "AtRestSupport"]),
    .target(name: "AtRestFormats", dependencies: reading + families),

    .target(
      name: "AtRestSources",
      dependencies: reading + ["AtRestArchives", "AtRestDatabases", "AtRestDocuments", "AtRestInput", "CPlatform"]),
    .target(name: "AtRestMatching", dependencies: ["AtRestModel", "AtRestSupport", "CPCRE2", "CVectorscan"]),
    .target(name: "AtRestFindings", dependencies: ["AtRestModel", "AtRestSupport"]),
    .target(name: "AtRestReports", dependencies: ["AtRestFindings", "AtRestModel", "AtRestSupport"]),
    .target(
      name: "AtRestKit",
      dependencies: reading + [
        "AtRestCiphers", "AtRestFindings", "AtRestFormats", "AtRestInput", "AtRestMatching", "AtRestPictures",
        "AtRestReports", "AtRestSources",
      ]),
    .target(
      name: "AtRestPulling", dependencies: reading + ["AtRestDocuments", "AtRestInput", "AtRestSources"],
      resources: [.embedInCode("list-container.js")]),
    .executableTarget(
      name: "AtRestCLI", dependencies: ["AtRestInput", "AtRestKit", "AtRestPulling", "AtRestReading", "AtRestSupport"]),

    .target(
      name: "TestSupport",
      dependencies: reading + [
        "AtRestArchives", "AtRestFormats", "AtRestMobileStores", "CArchive", "CSQLite", "CZlib",
      ],
      path: "Tests/TestSupport"),
    .testTarget(
      name: "CLITests",
      dependencies: ["AtRestCLI", "AtRestKit", "AtRestReading", "AtRestSupport", "CPlatform", "TestSupport"]),
    .testTarget(name: "CodecsTests", dependencies: ["AtRestCodecs", "AtRestSupport", "TestSupport"]),
    .testTarget(name: "FormatsTests", dependencies: reading + families + ["AtRestFormats", "CPlist", "TestSupport"]),
    .testTarget(name: "InputTests", dependencies: ["AtRestInput", "AtRestModel", "AtRestSupport", "TestSupport"]),
    .testTarget(
      name: "KitTests",
      dependencies: reading + [
        "AtRestFormats", "AtRestKit", "AtRestMatching", "AtRestSources", "CPlatform", "TestSupport",
      ]),
    .testTarget(name: "MatchingTests", dependencies: ["AtRestMatching", "AtRestModel", "AtRestSupport"]),
    .testTarget(
      name: "ReleasedTests", dependencies: ["AtRestKit", "AtRestSupport", "TestSupport"], exclude: ["0.1.0"]),
    .testTarget(
      name: "SourcesTests", dependencies: reading + ["AtRestArchives", "AtRestInput", "AtRestSources", "TestSupport"]),
  ],
  swiftLanguageModes: [.v6]
)

// It links only with libFuzzer, which Scripts/fuzz brings in.
if Context.environment["ATREST_FUZZ"] != nil {
  package.products.append(.executable(name: "fuzz", targets: ["Fuzzer"]))
  package.targets.append(
    .executableTarget(
      name: "Fuzzer",
      dependencies: reading + families + [
        "AtRestCiphers", "AtRestCodecs", "AtRestFormats", "AtRestInput", "AtRestKit", "AtRestMatching", "AtRestSources",
        "TestSupport",
      ], path: "Tests/Fuzzer"))
}
