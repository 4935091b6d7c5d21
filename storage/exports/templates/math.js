// Typeset what the Markdown marks as math, and no prose that looks like it.
window.MathJax = {
  options: { ignoreHtmlClass: ".*|", processHtmlClass: "arithmatex" },
};
