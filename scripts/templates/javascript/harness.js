// Usage: node harness.js BUNDLE RETURN_TYPE < CALLS
// Makes one call for each line, and writes the answers as the Rust program would.
const fs = require("fs");
const vm = require("vm");

const [bundle, returns] = process.argv.slice(2);
// This context proves that the bundle needs nothing else from Node.
const solution = vm.runInNewContext(fs.readFileSync(bundle, "utf8") + "\n;solution", { require });

// Formats as Rust's `{:?}` does: the fewest digits that round-trip.
function formatFloat(value) {
  const narrow = returns.includes("f32") ? Math.fround : Number;
  for (let digits = 1; digits <= 17; digits++) {
    const short = Number(value.toPrecision(digits));
    if (narrow(short) !== value) continue;
    const size = Math.abs(short);
    if (size !== 0 && (size < 1e-4 || size >= 1e16)) return short.toExponential().replace("+", "");
    return (Object.is(value, -0) ? "-" : "") + short + (Number.isInteger(short) ? ".0" : "");
  }
  return String(value);
}

function formatJson(value) {
  if (Array.isArray(value)) return `[${value.map(formatJson).join(",")}]`;
  if (typeof value === "string") return JSON.stringify(value);
  return /f32|f64/.test(returns) ? formatFloat(value) : String(value);
}

for (const line of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  // Rust's `\0` would read as the start of an octal escape.
  const literal = line.replace(/\\(.)/g, (escape, letter) => (letter === "0" ? "\\x00" : escape));
  try {
    const answer = solution(...vm.runInThisContext(literal));
    fs.appendFileSync(process.env.CARGO_JUDGE_ANSWERS, (returns === "String" ? answer : formatJson(answer)) + "\n");
  } catch (error) {
    // Node's own report would quote the bundle's very long line.
    console.error(String(error));
    process.exit(1);
  }
}
