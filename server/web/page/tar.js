// The server reads a tar file as one table in several parts, which is how the command sends them.

const BLOCK = 512;
const LONGEST_NAME = 99;

/**
 * @param {File} file
 * @returns {Uint8Array} its ustar header
 */
function headerOf({ name, size }) {
  const encoder = new TextEncoder();
  const header = new Uint8Array(BLOCK);
  /** @type {(place: number, text: string) => void} */
  const put = (place, text) => header.set(encoder.encode(text), place);
  const letters = [...name];
  while (encoder.encode(`file ${letters.join("")}`).length > LONGEST_NAME) letters.shift();
  // The server would pass over a name that looks hidden, but this file was asked for.
  put(0, letters.join("").replace(/^[._]/, "file $&"));
  put(100, "0000644");
  header[124] = 0x80; // The size is in base 256.
  new DataView(header.buffer).setBigUint64(128, BigInt(size));
  put(148, "        0");
  put(257, "ustar\u000000");
  const sum = header.reduce((total, byte) => total + byte, 0);
  put(148, `${sum.toString(8).padStart(6, "0")}\0`);
  return header;
}

/**
 * @param {File[]} files
 * @returns {BlobPart[]} the pieces of a tar file. No file is read for it.
 */
export function tarOf(files) {
  /** @type {(file: File) => Uint8Array} */
  const paddingOf = ({ size }) => new Uint8Array((BLOCK - (size % BLOCK)) % BLOCK);
  const members = files.flatMap((file) => [headerOf(file), file, paddingOf(file)]);
  return [...members, new Uint8Array(2 * BLOCK)];
}
