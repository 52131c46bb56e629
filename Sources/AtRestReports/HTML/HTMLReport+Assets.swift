extension HTMLReport {
  static let style: Markup = """
    :root { color-scheme: light dark; --page: #fff; --panel: #f4f5f7; --text: #1b1f24; --muted: #59636e; --line: #d8dde3; }
    @media screen and (prefers-color-scheme: dark) {
      :root { --page: #14171b; --panel: #1f242a; --text: #e6e9ed; --muted: #9aa5b1; --line: #343b44; }
    }
    .critical { --tone: #a3123a; } .high { --tone: #c2410c; } .medium { --tone: #8f6400; } .low { --tone: #1f6bb8; }
    .info { --tone: #66707b; } .pass { --tone: #1a7f45; }
    * { box-sizing: border-box; }
    body { margin: 0 auto; padding: 24px; max-width: 1180px; background: var(--page); color: var(--text);
      font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
    h1 { margin: 0; font-size: 26px; } h2 { margin: 26px 0 10px; font-size: 16px; } header p { margin: 4px 0; }
    .muted { color: var(--muted); } .code { font: 12.5px/1.6 ui-monospace, monospace; }
    .alert { padding: 8px 12px; border-left: 4px solid #c2410c; background: var(--panel); }
    .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); column-gap: 28px; }
    .tiles { display: grid; grid-template-columns: repeat(5, 1fr); gap: 8px; }
    .tile { min-height: 84px; padding: 8px 10px; border-radius: 6px; border-top: 3px solid var(--tone, var(--muted));
      background: var(--panel); font-size: 12px; overflow-wrap: normal; }
    .tile b { display: block; font-size: 22px; } .tile.zero { border-color: var(--line); color: var(--muted); }
    .badge { display: inline-block; min-width: 30px; padding: 1px 8px; border-radius: 10px; background: var(--tone);
      color: #fff; font-size: 12px; font-weight: 600; text-align: center; text-decoration: none; white-space: nowrap; }
    .scroll { overflow-x: auto; } table { width: 100%; border-collapse: collapse; overflow-wrap: normal; }
    th, td { padding: 6px 10px; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
    thead th { color: var(--muted); font-size: 12px; } .grid td, .grid thead th { text-align: center; }
    .checklist td:last-child { width: 36%; font-size: 12px; }
    #filters:not([hidden]) { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; position: sticky; top: 0;
      z-index: 1; padding: 8px 0; background: var(--page); }
    input, select { max-width: 220px; padding: 5px 8px; border: 1px solid var(--line); border-radius: 6px;
      background: var(--panel); color: inherit; font: inherit; }
    .finding { border-bottom: 1px solid var(--line); scroll-margin-top: 52px; }
    summary { display: grid; grid-template-columns: 70px 150px 1fr 170px; gap: 12px; align-items: baseline; padding: 8px 4px;
      cursor: pointer; }
    summary:hover, .finding[open] { background: var(--panel); }
    .place > span { display: block; } .tags { font-size: 12px; text-align: right; }
    dl { display: grid; grid-template-columns: 150px 1fr; gap: 3px 12px; margin: 0; padding: 4px 4px 14px 86px; }
    dt { color: var(--muted); } dd { margin: 0; }
    .figures { display: flex; flex-wrap: wrap; gap: 16px; } figure { width: 200px; margin: 0; }
    figure img { max-width: 100%; border: 1px solid var(--line); border-radius: 10px; }
    @media (max-width: 700px) {
      summary { grid-template-columns: 70px 1fr; } .place, .tags { grid-column: 1 / -1; text-align: left; }
      dl { grid-template-columns: 90px 1fr; padding-left: 4px; }
    }
    @media print {
      :root { color-scheme: light; } body { padding: 0; font-size: 11px; } .code { font-size: 10px; }
      #filters :is(input, select) { display: none; } #filters:not([hidden]) { position: static; padding: 0; }
      .badge, .tile { print-color-adjust: exact; } .finding[open] { background: none; }
      .finding, tr, figure { break-inside: avoid; } h2, #filters { break-after: avoid; }
    }
    """

  static let script: Markup = """
    const findings = [...document.querySelectorAll(".finding")];
    const filters = document.getElementById("filters");
    if (filters) {
      const texts = findings.map(finding => finding.textContent.toLowerCase());
      const menus = [...filters.querySelectorAll("select")];
      const apply = () => {
        const words = filters.querySelector("input").value.toLowerCase().split(" ").filter(Boolean);
        const chosen = menus.filter(menu => menu.value);
        findings.forEach((finding, index) => {
          finding.hidden = !words.every(word => texts[index].includes(word))
            || chosen.some(menu => finding.dataset[menu.dataset.field] !== menu.value);
        });
        filters.querySelector("output").value = `${findings.filter(item => !item.hidden).length} of ${findings.length} shown`;
      };
      filters.addEventListener("input", apply);
      filters.hidden = false;
      apply();
    }
    addEventListener("hashchange", () => {
      const finding = document.getElementById(location.hash.slice(1));
      if (finding) { finding.hidden = false; finding.open = true; finding.scrollIntoView(); }
    });
    let folded = [];
    addEventListener("beforeprint", () => (folded = findings.filter(item => !item.open)).forEach(item => item.open = true));
    addEventListener("afterprint", () => folded.forEach(item => item.open = false));
    """
}
