// The functions that a PAC script may call. pypac supplies them, except for
// those below, where its answers differ from a browser's.
for (const name of dukpy.names) {
  globalThis[name] = (...values) => call_python(name, ...values);
}
delete globalThis.resolve;

Object.assign(globalThis, {
  dnsResolve: (host) => call_python("resolve", String(host)) ?? null,
  isResolvable: (host) => dnsResolve(host) !== null,
  isPlainHostName: (host) => !/[.:]/.test(host),
  localHostOrDomainIs: (host, full) =>
    host === full || full.startsWith(`${host}.`),
  convert_addr: (address) =>
    address.split(".").reduce((sum, byte) => (sum << 8) | (byte & 0xff), 0),
  isInNet(host, network, mask) {
    const address = /^[\d.]+$/.test(host) ? host : host && dnsResolve(host);
    return (
      Boolean(address) &&
      !((convert_addr(address) ^ convert_addr(network)) & convert_addr(mask))
    );
  },
  // Other signs keep their meaning in a regular expression, and scripts use
  // that, as in "(*.a.example|*.b.example)".
  shExpMatch(text, pattern) {
    const signs = { ".": "\\.", "*": ".*", "?": "." };
    const expression = pattern.replace(/[.*?]/g, (sign) => signs[sign]);
    return new RegExp(`^${expression}$`).test(text);
  },
  alert() {},
  __entryPoint: () =>
    typeof FindProxyForURL === "undefined" &&
    typeof FindProxyForURLEx !== "undefined"
      ? FindProxyForURLEx
      : FindProxyForURL,
});
