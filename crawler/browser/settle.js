// Runs before each page's own scripts, and tells when the page is at rest:
// no short timer is due, and the document has stopped changing.
(() => {
  const LONGEST_TIMER_MS = 3000;
  // Timers that keep setting timers are a clock or a poll, and never end.
  const DEEPEST_CHAIN = 5;
  const QUIET_MS = 25;
  const { setTimeout: later, setInterval, clearTimeout } = window;
  const due = new Set();
  let depth = 0;

  const tracked = (schedule) => (callback, delay, ...rest) => {
    const chain = depth + 1;
    const run = (...args) => {
      due.delete(id);
      depth = chain;
      try {
        return typeof callback === "function"
          ? callback.apply(window, args)
          : (0, eval)(String(callback));
      } finally {
        depth = 0;
      }
    };
    const id = schedule.call(window, run, delay, ...rest);
    if (chain <= DEEPEST_CHAIN && !(delay > LONGEST_TIMER_MS)) due.add(id);
    return id;
  };
  window.setTimeout = tracked(later);
  window.setInterval = tracked(setInterval);
  window.clearTimeout = window.clearInterval = (id) => {
    due.delete(id);
    clearTimeout.call(window, id);
  };

  const atRest = (limitMs) =>
    new Promise((resolve) => {
      const end = performance.now() + limitMs;
      let changed = false;
      const observer = new MutationObserver(() => (changed = true));
      observer.observe(document, {
        subtree: true,
        childList: true,
        characterData: true,
      });
      const look = () => {
        const quiet =
          !changed && !due.size && document.readyState === "complete";
        changed = false;
        if (!quiet && performance.now() < end) {
          return later.call(window, look, QUIET_MS);
        }
        observer.disconnect();
        resolve(quiet);
      };
      later.call(window, look, QUIET_MS);
    });
  Object.defineProperty(window, "__docs2vaultAtRest", { value: atRest });
})();
