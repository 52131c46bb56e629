extension HTMLReport {
  static let style: Markup = """
    * { box-sizing: border-box; }
    body { margin: 0 auto; padding: 36px 32px; max-width: 920px; background: #fff; color: #1b1f24;
      font: 15px/1.45 -apple-system, "Segoe UI", "Helvetica Neue", Arial, sans-serif; overflow-wrap: break-word; }
    h1, h2, h3 { color: #14304f; line-height: 1.25; break-after: avoid; }
    h1 { margin: 0; font-size: 2em; }
    h2 { margin: 1.4em 0 .5em; font-size: 1.25em; }
    h3 { margin: 1.3em 0 .5em; font-size: 1.07em; }
    p, ul { margin: .55em 0; } ul { padding-left: 1.3em; } a { color: #14304f; text-decoration-color: #b5c0cc; }
    code { font: .86em ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; overflow-wrap: anywhere; }
    small, .small, figcaption { color: #59636e; font-size: .85em; }
    .badge { display: inline-block; padding: .1em .6em; border: 1px solid transparent; border-radius: 3px; color: #fff;
      font-size: .78em; font-weight: 600; white-space: nowrap; vertical-align: .1em; print-color-adjust: exact; }
    .critical { background: #9b1134; } .high { background: #c2410c; } .medium { background: #8f6400; }
    .low { background: #1f6bb8; } .info { background: #66707b; } .pass { background: #1a7f45; }
    .new { border-color: #14304f; color: #14304f; } .known { border-color: #b5c0cc; color: #59636e; }
    dl, dd { margin: 0; } dl > div { display: flex; margin: .35em 0; break-inside: avoid; }
    dt { flex: 0 0 7.4em; color: #59636e; font-weight: 600; } dd { min-width: 0; }
    .cover { padding-bottom: .6em; border-bottom: 3px solid #14304f; break-inside: avoid; break-after: avoid; }
    .cover p { margin: .2em 0 .7em; color: #59636e; font-size: 1.1em; }
    .cover dl { display: flex; flex-wrap: wrap; column-gap: 2.2em; } .cover dl > div { margin: 0; min-width: 0; }
    .cover dt { flex: none; margin-right: .6em; }
    .app { margin-top: 3em; } .app .cover { margin-bottom: .6em; border-width: 2px; } .app h2 { font-size: 1.5em; }
    .alert { margin: 1em 0; padding: .2em 1em; border: 1px solid #9b1134; border-left-width: 5px; background: #fdf3f4; }
    .scroll { overflow-x: auto; } table { width: 100%; border-collapse: collapse; font-size: .94em;
      line-height: 1.3; }
    th, td { padding: .35em 1em .35em 0; border-bottom: 1px solid #dde2e8; text-align: left; vertical-align: baseline; }
    th { color: #59636e; font-size: .85em; } tr, figure, li { break-inside: avoid; } td:has(> .badge:first-child) { width: 1%; }
    .grid :is(th, td):not(:first-child) { width: auto; padding: .35em .2em; text-align: center; }
    .grid td:not(:first-child) { white-space: nowrap; }
    .issue { margin: .9em 0; padding: .7em 1.1em; border: 1px solid #ccd3db; border-radius: 4px; break-inside: avoid; }
    .issue:has(tr:nth-child(5)) { break-inside: auto; } h3 .badge { margin-left: .4em; }
    .issue h3 { margin: .2em 0 .6em; } .issue :is(details, figure) { margin-left: 7.4em; }
    summary { cursor: pointer; color: #14304f; break-after: avoid; }
    .issue thead { display: none; } .issue table { margin: .3em 0; border-top: 1px solid #dde2e8; }
    .issue td { padding-block: .2em; } .issue td:last-child { width: 72%; }
    .issue td:first-child { min-width: 8em; overflow-wrap: anywhere; }
    figure { display: inline-block; width: 150px; margin: .6em 1em .4em 0; overflow-wrap: anywhere; vertical-align: top; }
    figure img { max-width: 100%; max-height: 260px; border: 1px solid #ccd3db; border-radius: 8px; }
    body > .small:last-of-type { margin-top: 2.5em; }
    @media screen and (max-width: 640px) {
      body { padding: 16px; } h1 { font-size: 1.5em; } :not(.cover) > dl > div { display: block; }
      .issue { padding: .5em .7em; } .issue :is(details, figure) { margin-left: 0; }
    }
    @page { margin: 16mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt Arial, sans-serif; } }
    @media print {
      body { padding: 0 1px; max-width: none; font-size: 9.5pt; } .scroll { overflow: visible; } a { text-decoration: none; }
      summary { list-style: none; } details::details-content { content-visibility: visible; }
    }
    """

  /// For a browser that does not know `::details-content`.
  static let script: Markup = """
    let folded = [];
    addEventListener("beforeprint", () => {
      folded = [...document.querySelectorAll("details:not([open])")];
      folded.forEach(item => item.open = true);
    });
    addEventListener("afterprint", () => folded.forEach(item => item.open = false));
    """
}
