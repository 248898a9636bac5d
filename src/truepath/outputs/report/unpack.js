// The page's data: JSON in which each long array is packed as packing.py describes.

async function load(id) {
  const waiting = [];
  const data = JSON.parse(document.getElementById(id).textContent, function (key, value) {
    if (value?.packed) waiting.push(unpack(value.packed).then((array) => (this[key] = array)));
    return value;
  });
  await Promise.all(waiting);
  return data;
}

async function unpack(text) {
  const deflated = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const byPlace = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = byPlace.length / 8;
  const bytes = byPlace.map((_, at) => byPlace[(at % 8) * count + (at >> 3)]);
  return Array.from(new Float64Array(bytes.buffer));
}
