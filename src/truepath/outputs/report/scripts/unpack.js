// Reads the drawing in an element, which packing.py wrote. Its arrays become Float64Arrays.

async function unpack(element) {
  const [header, shuffled] = await Promise.all(element.textContent.split(" ").map(inflate));
  const [lengths, content] = JSON.parse(new TextDecoder().decode(header));
  let from = 0;
  const arrays = lengths.map((length) => {
    const bytes = new Uint8Array(8 * length);
    for (let place = 0; place < 8; place++) {
      for (let at = place; at < bytes.length; at += 8) bytes[at] = shuffled[from++];
    }
    return new Float64Array(bytes.buffer);
  });

  function restore(part) {
    if (typeof part !== "object" || part === null) return part;
    if (!("array" in part)) {
      for (const name in part) part[name] = restore(part[name]);
      return part;
    }
    const [values, base] = [arrays[part.array].slice(), restore(part.base)];
    if (part.running) for (let at = 1; at < values.length; at++) values[at] += values[at - 1];
    if (base) for (let at = 0; at < values.length; at++) values[at] += base[at];
    return values;
  }
  return restore(content);
}

async function inflate(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
