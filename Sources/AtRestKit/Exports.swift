// A client needs only `import AtRestKit`.
@_exported import AtRestFindings
@_exported import AtRestMatching
@_exported import AtRestModel
@_exported import AtRestReports
