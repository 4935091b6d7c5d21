// Opens a reduced picture at full size, and keeps long table cells readable.
(() => {
  const LONG_TEXT = 60;

  function showFullSize(picture) {
    const dialog = document.createElement("dialog");
    const { src, alt } = picture;
    dialog.className = "full-size";
    dialog.append(Object.assign(new Image(), { src, alt }));
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
  }

  function noteSize(picture) {
    const isReduced = picture.naturalWidth > picture.clientWidth + 1;
    picture.classList.toggle("is-reduced", isReduced);
    picture.tabIndex = isReduced ? 0 : -1;
  }

  const sizes = new ResizeObserver(
    (entries) => entries.forEach(({ target }) => noteSize(target)));

  for (const picture of document.querySelectorAll("article img:not(a img)")) {
    sizes.observe(picture);
    // A picture with a given size has no new size when it loads.
    picture.addEventListener("load", () => noteSize(picture));
    const open = () => picture.matches(".is-reduced") && showFullSize(picture);
    picture.addEventListener("click", open);
    picture.addEventListener("keydown", ({ key }) => key === "Enter" && open());
  }

  for (const cell of document.querySelectorAll("article td")) {
    cell.classList.toggle("long-text", cell.textContent.length > LONG_TEXT);
  }
})();
