// Vertices that lie in one place, as they do along a seam or a sharp edge, must move as one.

/** For each vertex, the first that has its position. */
export function weldedVertices(positions: Float32Array): Uint32Array {
  const count = positions.length / 3;
  // Adding 0 turns −0 into 0.
  const bits = new Uint32Array(positions.map((part) => part + 0).buffer);
  const slots = new Uint32Array(2 << (32 - Math.clz32(count)));
  const mask = slots.length - 1;
  const areAlike = (a: number, b: number): boolean =>
    bits[3 * a] === bits[3 * b] && bits[3 * a + 1] === bits[3 * b + 1] && bits[3 * a + 2] === bits[3 * b + 2];
  return new Uint32Array(count).map((_, vertex) => {
    let hash = 0;
    for (let axis = 0; axis < 3; axis++) hash = Math.imul(hash ^ (hash >>> 15) ^ bits[3 * vertex + axis], 0x9e37_79b1);
    let slot = (hash ^ (hash >>> 16)) & mask;
    while (slots[slot] !== 0 && !areAlike(slots[slot] - 1, vertex)) slot = (slot + 1) & mask;
    return (slots[slot] ||= vertex + 1) - 1;
  });
}

/** Gives each vertex the three numbers of the one that it is welded to. */
export function shareAmongWelded(vectors: Float32Array, welded: Uint32Array): Float32Array {
  for (let at = 0; at < vectors.length; at++) vectors[at] = vectors[3 * welded[Math.floor(at / 3)] + (at % 3)];
  return vectors;
}

/** The sum of the unit normals of the triangles around each welded vertex. */
export function smoothNormals(indices: Uint32Array, positions: Float32Array, welded: Uint32Array): Float32Array {
  const normals = new Float32Array(positions.length);
  const crossed = [0, 0, 0];
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const last = (axis + 2) % 3;
      crossed[axis] =
        (positions[b + next] - positions[a + next]) * (positions[c + last] - positions[a + last]) -
        (positions[b + last] - positions[a + last]) * (positions[c + next] - positions[a + next]);
    }
    const length = Math.sqrt(crossed[0] * crossed[0] + crossed[1] * crossed[1] + crossed[2] * crossed[2]) || 1;
    for (let corner = 0; corner < 3; corner++) {
      for (let axis = 0; axis < 3; axis++) normals[3 * welded[indices[at + corner]] + axis] += crossed[axis] / length;
    }
  }
  return shareAmongWelded(normals, welded);
}
