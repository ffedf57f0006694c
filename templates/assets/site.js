// The theme, the copy buttons and the page's contents. This runs before the page
// is drawn, so that it never flashes in the wrong theme.
(() => {
  "use strict";

  const root = document.documentElement;
  const storageKey = "facet-theme";

  /** @returns {string} */
  function wantedTheme() {
    let stored = null;
    try {
      stored = localStorage.getItem(storageKey);
    } catch {
      // Storage is turned off.
    }
    return stored ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  }

  function setUpTheme() {
    const button = document.querySelector("button.theme");
    button?.setAttribute("aria-pressed", String(root.dataset.theme === "dark"));
    button?.addEventListener("click", () => {
      const theme = root.dataset.theme === "dark" ? "light" : "dark";
      root.dataset.theme = theme;
      button.setAttribute("aria-pressed", String(theme === "dark"));
      try {
        localStorage.setItem(storageKey, theme);
      } catch {
        // The choice lasts for this page.
      }
    });
  }

  /**
   * @param {Element} code
   * @returns {Promise<boolean>} whether its text is now on the clipboard
   */
  async function copy(code) {
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      return true;
    } catch {
      getSelection()?.selectAllChildren(code); // plain HTTP has no clipboard API
      return document.execCommand("copy");
    }
  }

  function setUpCopyButtons() {
    for (const code of document.querySelectorAll(".code code")) {
      const button = Object.assign(document.createElement("button"), { type: "button", className: "copy", textContent: "Copy" });
      button.setAttribute("aria-live", "polite");
      button.addEventListener("click", async () => {
        button.textContent = (await copy(code)) ? "Copied" : "Selected";
        setTimeout(() => (button.textContent = "Copy"), 1500);
      });
      code.closest(".code")?.append(button);
    }
  }

  // Marks the heading that the reader is under, and unfolds its section.
  function setUpContents() {
    const links = [...document.querySelectorAll(".contents a")];
    const headings = links.map((link) => document.getElementById(link.getAttribute("href")?.slice(1) ?? ""));
    /** @type {Element | undefined} */
    let current;
    const update = () => {
      const link = links[headings.findLastIndex((heading) => heading && heading.getBoundingClientRect().top < 150)];
      if (link === current) return;
      current?.removeAttribute("aria-current");
      link?.setAttribute("aria-current", "true");
      current = link;
      const contents = link?.closest(".contents");
      if (contents && link instanceof HTMLElement) contents.scrollTop = link.offsetTop - contents.clientHeight / 2;
    };
    addEventListener("scroll", update, { passive: true });
    update();
  }

  root.dataset.theme = wantedTheme();
  document.addEventListener("DOMContentLoaded", () => {
    setUpTheme();
    setUpCopyButtons();
    setUpContents();
  });
})();
