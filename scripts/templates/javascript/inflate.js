  // Base64 of raw DEFLATE (RFC 1951). By hand, because a sandbox may have no zlib, Buffer or atob.
  function inflate(base64) {
    const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const digits = Array.from(base64, (letter) => alphabet.indexOf(letter));
    const output = [];
    let position = 0;
    // DEFLATE takes a byte's bits from the lowest, and base64 encodes them from the highest.
    const bit = (at = position++ ^ 7) => (digits[(at / 6) | 0] >> (5 - (at % 6))) & 1;
    const bits = (count) => (count === 0 ? 0 : bit() + 2 * bits(count - 1));
    // A reader for the canonical Huffman code with these lengths. Codes are keyed with a leading 1.
    const huffman = (lengths) => {
      const symbols = new Int16Array(1 << 16).fill(-1);
      for (let length = 1, code = 2; length <= 15; length++, code *= 2) {
        lengths.forEach((symbolLength, symbol) => symbolLength === length && (symbols[code++] = symbol));
      }
      return () => {
        let code = 1;
        while (symbols[code] < 0) code = 2 * code + bit();
        if (code >= symbols.length) throw new Error("this file is damaged; paste it again");
        return symbols[code];
      };
    };
    // Lengths and distances come in groups of `size` symbols, each with one more extra bit.
    const widen = (symbol, size) => {
      const extra = ((symbol / size) | 0) - 1;
      return extra < 1 ? symbol : ((size + (symbol % size)) << extra) + bits(extra);
    };
    for (let last = 0; !last; ) {
      last = bit();
      const kind = bits(2);
      if (kind === 0) {
        position = (position + 7) & ~7;
        for (let [left] = [bits(16), bits(16)]; left > 0; left--) output.push(bits(8));
        continue;
      }
      const fixed = (_, at) => (at < 144 ? 8 : at < 256 ? 9 : at < 280 ? 7 : at < 288 ? 8 : 5);
      let [split, lengths] = [288, Array.from({ length: 320 }, fixed)];
      if (kind === 2) {
        split = bits(5) + 257;
        const [total, codeLengths] = [split + bits(5) + 1, []];
        const order = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
        for (const symbol of order.slice(0, bits(4) + 4)) codeLengths[symbol] = bits(3);
        const next = huffman(codeLengths);
        for (lengths = []; lengths.length < total; ) {
          const symbol = next();
          const times = symbol < 16 ? 1 : symbol === 18 ? bits(7) + 11 : bits(symbol - 14) + 3;
          lengths.push(...Array(times).fill(symbol < 16 ? symbol : symbol === 16 ? lengths.at(-1) : 0));
        }
      }
      const [next, nextDistance] = [huffman(lengths.slice(0, split)), huffman(lengths.slice(split))];
      for (let symbol; (symbol = next()) !== 256; ) {
        if (symbol < 256) {
          output.push(symbol);
          continue;
        }
        const length = symbol === 285 ? 258 : widen(symbol - 257, 4) + 3;
        const distance = widen(nextDistance(), 2) + 1;
        for (let left = length; left > 0; left--) output.push(output[output.length - distance]);
      }
    }
    return new Uint8Array(output);
  }
