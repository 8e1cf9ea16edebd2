// Makes links in Notebook 6 behave as they do in JupyterLab: a source file opens in the editor, and
// no link takes the notebook's tab. `make jupyter` loads this at once, and lesson() in any Jupyter.
if (window.Jupyter?.notebook) {
  for (const kind of ["click", "auxclick", "contextmenu"]) {
    document.addEventListener(kind, (event) => {
      const link = event.target.closest?.(".rendered_html a[href]");
      if (!link || link.getAttribute("href").startsWith("#")) return;
      link.target = "_blank";
      const notebooks = new URL(`${Jupyter.notebook.base_url}notebooks/`, location).href;
      if (link.href.startsWith(notebooks) && /\.(c|h|md|py)$/.test(link.pathname)) {
        link.href = `${Jupyter.notebook.base_url}edit/${link.href.slice(notebooks.length)}`;
      }
    }, true);
  }
}
