// A client needs only `import AtRestKit`.
@_exported import AtRestModel
@_exported import AtRestReports
