// @ts-check
// The light and dark switch. It runs before the page is drawn, so that nothing flashes.
"use strict";
{
  const root = document.documentElement;
  try {
    root.dataset.theme = localStorage.getItem("gzsl-theme") ?? "";
  } catch {
    // Storage is blocked, and the system's choice stands.
  }
  // The page is pre-rendered with its first screen, which a link to another should not show.
  root.classList.toggle("deep-link", !/^#?\/?(learn\/?)?$/.test(location.hash));

  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element) || event.target.id !== "theme") return;
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    try {
      localStorage.setItem("gzsl-theme", root.dataset.theme);
    } catch {
      // The choice lasts for this visit.
    }
  });
}
