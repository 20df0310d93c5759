export const isImageName = (name: string): boolean => /\.(png|jpe?g|ppm|pnm)$/i.test(name);
export const isSceneName = (name: string): boolean => /\.(rt|jsonc?)$/i.test(name);
export const isConfigName = (name: string): boolean => /\.ini$/i.test(name);
export const isZipName = (name: string): boolean => /\.zip$/i.test(name);

export const baseName = (path: string): string => path.split(/[\\/]/).at(-1) ?? "";

/** With forward slashes alone, no `.`, and `..` only at the start. */
export function normalPath(path: string): string {
  const parts: string[] = [];
  for (const part of path.normalize().split(/[\\/]+/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

export const beside = (file: string, path: string): string =>
  normalPath(file.slice(0, file.length - baseName(file).length) + path);
