{{source}}

// The Rust source above, compiled to WebAssembly by `cargo judge bundle`.
{{credits}}function solution({{names}}) {
  return $call([{{names}}]);
}

const $call = (() => {
  const parameters = [{{types}}];
  const returns = "{{returns}}";
  const wasm = "{{wasm}}";

  // For each segment of the compiled source: its first line, and the original file and line.
  const lineMap = {{places}};

  // Values pass as a stream of numbers: a length before each string or array, BigInts for 64 bits.
  let sent, offset, received, compiled, run;

  function encode(value, type, name) {
    const expect = (isValid) => {
      if (!isValid) throw new TypeError(`${name}: expected ${type}, found ${String(value).slice(0, 40)}`);
    };
    if (type.startsWith("Vec<")) {
      expect(Array.isArray(value));
      sent.push(value.length);
      const itemType = type.slice(4, -1);
      for (const item of value) encode(item, itemType, name);
    } else if (type === "String") {
      expect(typeof value === "string");
      const characters = [...value];
      sent.push(characters.length);
      for (const character of characters) sent.push(character.codePointAt(0));
    } else if (type === "bool" || type[0] === "f") {
      expect(typeof value === (type === "bool" ? "boolean" : "number"));
      sent.push(Number(value));
    } else {
      const bits = type.endsWith("64") ? 64 : type.endsWith("16") ? 16 : type.endsWith("8") ? 8 : 32;
      const min = type[0] === "i" ? -(2 ** (bits - 1)) : 0;
      expect((Number.isInteger(value) || typeof value === "bigint") && value >= min && value < min + 2 ** bits);
      sent.push(bits === 64 ? BigInt(value) : Number(value));
    }
  }

  function decode(type) {
    const value = received[offset++];
    const items = (itemType) => Array.from({ length: value }, () => decode(itemType));
    if (type.startsWith("Vec<")) return items(type.slice(4, -1));
    if (type === "bool") return value !== 0;
    if (type === "String") {
      let text = "";
      for (let left = value; left > 0; left--) text += String.fromCodePoint(received[offset++]);
      return text;
    }
    if (typeof value !== "bigint") return value;
    // A number where that is exact, else a BigInt.
    const wide = type === "u64" ? BigInt.asUintN(64, value) : value;
    return Number.isSafeInteger(Number(wide)) ? Number(wide) : wide;
  }

{{inflate}}
  // Returns a function from encoded arguments to a result. It captures nothing, because a worker
  // evaluates its source too.
  function instantiate(module) {
    let input, next, result;
    const pull = () => input[next++];
    const push = (value) => void result.received.push(value);
    const begin_panic = () => void (result = { received: [], panicked: true });
    const { exports } = new WebAssembly.Instance(module, { host: { pull, push, begin_panic, pull_i64: pull, push_i64: push } });
    return (numbers) => {
      [input, next, result] = [numbers, 0, { received: [] }];
      try {
        exports.judge_call();
      } catch (error) {
        result.error = error;
      }
      return result;
    };
  }

  // Node's main stack overflows at about 10,000 calls, but a worker's stack size is configurable.
  function runInWorker() {
    const { Worker, MessageChannel, receiveMessageOnPort } = require("worker_threads");
    const [{ port1, port2: port }, state] = [new MessageChannel(), new Int32Array(new SharedArrayBuffer(4))];
    const script = `
      const { compiled, sent, port, state } = require("worker_threads").workerData;
      const signal = (step) => (Atomics.store(state, 0, step), Atomics.notify(state, 0));
      signal(1);
      try { port.postMessage((${instantiate})(compiled)(sent)); } catch (error) { port.postMessage({ error }); }
      signal(2);`;
    const workerData = { compiled, sent, port, state };
    new Worker(script, { eval: true, workerData, transferList: [port], resourceLimits: { stackSizeMb: 512 } }).unref();
    // A worker reports a startup failure only through the event loop, which is blocked here.
    if (Atomics.wait(state, 0, 0, 10000) === "timed-out") throw new Error("a worker for deep recursion did not start");
    Atomics.wait(state, 0, 1);
    return receiveMessageOnPort(port1).message;
  }

  function mapLocation(_, number) {
    const [first, file, line] = lineMap.filter(([first]) => first <= number).pop();
    return `${file}:${line + (number - first)}`;
  }

  return (values) => {
    sent = [];
    parameters.forEach(([name, type], index) => encode(values[index], type, name));
    compiled ??= new WebAssembly.Module(inflate(wasm));
    let result = (run ??= instantiate(compiled))(sent);
    // A trap leaves the instance inconsistent, so the next call creates a new one.
    if (result.error) run = undefined;
    const overflowed = () => !result.panicked && /call stack size/.test(result.error);
    if (overflowed() && typeof require === "function") result = runInWorker();
    [received, offset] = [result.received, 0];
    if (result.panicked) throw new Error(decode("String").replace(/bundle\.rs:(\d+)/, mapLocation));
    // Large locals are on the shadow stack, whose overflow is an out-of-bounds memory access.
    if (overflowed() || /out of bounds/.test(result.error)) throw new RangeError(`the recursion is infinite or too deep (${result.error})`);
    if (result.error) throw result.error;
    return decode(returns);
  };
})();
