// The search box: its list and its keys. finder.js, loaded at the first search, ranks the entries.
(() => {
  const SHOWN = 8;
  const _ = globalThis.glossaryWords;
  const FINDER = new URL("finder.js", document.currentScript.src);
  let boxes = 0;
  let attempt = 0;

  function element(tag, attributes, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  function attach(form) {
    const input = form.querySelector("input");
    const top = new URL(form.dataset.top, location.href);
    const shards = Number(form.dataset.shards);
    const id = `gl-options-${++boxes}`;
    const list = element("div", { role: "listbox", id, "aria-label": _("Results") });
    const status = element("p", { role: "status" });
    const panel = element("div", { class: "gl-results", hidden: "" }, list, status);
    let active = 0;
    let latest = Promise.resolve();
    let turn = 0;
    let loading = null;
    let dismissed = false; // by Escape, which late results must not undo
    form.append(panel);
    // Where the site has Material's search too, "/" is taken.
    form.dataset.key = document.forms.search ? "Ctrl K" : "/";
    input.setAttribute("role", "combobox");
    input.setAttribute("aria-controls", list.id);
    input.setAttribute("aria-autocomplete", "list");

    function open(yes) {
      if (yes) dismissed = false;
      panel.hidden = !yes;
      input.setAttribute("aria-expanded", yes && !list.hidden);
      const option = yes && list.children[active];
      for (const each of list.children) each.setAttribute("aria-selected", each === option);
      if (option) input.setAttribute("aria-activedescendant", option.id);
      else input.removeAttribute("aria-activedescendant");
    }

    function present(hits, message) {
      list.replaceChildren(...hits.map((hit, at) => {
        const href = new URL(hit.page + form.dataset.ending, top);
        const attributes = { role: "option", id: `${id}-${at}`, href, tabindex: -1 };
        return element("a", attributes, element("b", {}, hit.title), hit.definition);
      }));
      list.hidden = !hits.length;
      status.textContent = message;
      open(!dismissed && form.contains(document.activeElement));
    }

    function offer(label, count) {
      const button = element("button", { type: "button" }, label);
      button.addEventListener("click", () => { input.focus(); latest = search(count); });
      status.append(" ", button);
    }

    async function search(count = SHOWN) {
      const [query, mine] = [input.value.trim(), ++turn];
      if (!query) return open(false);
      await new Promise((resume) => setTimeout(resume, 100)); // for the next key
      if (mine !== turn) return;
      if (!shards) return present([], _("There are no terms yet."));
      let named = [];
      try {
        loading ??= import(`${FINDER}?${attempt}`).then((it) => it.finder(top, shards, attempt));
        const find = await loading;
        named = (await find.early(query)).slice(0, 1);
        const isNews = named.length ? count === SHOWN : panel.hidden;
        if (isNews && mine === turn) present(named, _("Searching…"));
        const { hits, total } = await find.search(query, count);
        if (mine !== turn) return;
        const summary = total === 1 ? _("1 entry") : _("{count} entries", { count: total });
        present(hits, total ? summary : _("Nothing matches “{query}”.", { query }));
        if (total > count) offer(_("Show more"), count + SHOWN);
      } catch {
        [loading, attempt] = [null, attempt + 1]; // the next search starts afresh
        if (mine !== turn) return;
        const cause = location.protocol === "file:" ? ` ${_("It needs a web server.")}` : "";
        present(named, _("The search could not be loaded.") + cause);
        offer(_("Try again"), count);
      }
    }

    open(false);
    input.addEventListener("input", () => { [active, dismissed] = [0, false]; latest = search(); });
    input.addEventListener("focus", () => input.value.trim() && open(true));
    // Safari gives a clicked link no focus, which would close the list under the pointer.
    panel.addEventListener("mousedown", (event) => event.preventDefault());
    form.addEventListener("focusout", (event) => form.contains(event.relatedTarget) || open(false));
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      await latest;
      if (input.value.trim()) list.children[active]?.click();
    });
    input.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step && list.children.length) {
        active = (active + step + list.children.length) % list.children.length;
        open(true);
        list.children[active].scrollIntoView({ block: "nearest" });
      } else if (event.key === "Escape" && !panel.hidden) {
        dismissed = true;
        open(false);
      } else return;
      event.preventDefault();
    });
  }

  addEventListener("keydown", (event) => {
    const form = [...document.querySelectorAll(".gl-search")].find((each) => each.offsetParent);
    const typing = event.target.matches?.("input:not([type=radio]), select, textarea")
      || event.target.isContentEditable;
    const held = event.ctrlKey || event.metaKey;
    if (form && (held ? event.key === "k" : event.key === form.dataset.key && !typing)) {
      event.preventDefault();
      form.querySelector("input").focus();
      form.querySelector("input").select();
    }
  });

  const start = () => document.querySelectorAll(".gl-search:not([data-key])").forEach(attach);
  start();
  globalThis.document$?.subscribe(start);
})();
