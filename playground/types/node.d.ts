// The little of Node that our tools use, so that checking them needs no package.

declare const process: { argv: string[]; exitCode: number; versions: { node: string } };
declare const Buffer: { byteLength(text: string): number; from(text: string, encoding: "base64"): Uint8Array };

declare module "node:assert/strict" {
  const assert: {
    ok(value: unknown, message?: string): void;
    equal(actual: unknown, expected: unknown, message?: string): void;
    deepEqual(actual: unknown, expected: unknown, message?: string): void;
    ifError(error: unknown): void;
  };
  export default assert;
}

declare module "node:child_process" {
  type Options = { input: string; encoding: "utf8"; cwd?: string; maxBuffer?: number };
  export function execFileSync(program: string, options: Options): string;
  export function spawnSync(program: string, words: string[], options: Options): { stdout: string; stderr: string; error?: Error };
}

declare module "node:fs" {
  export function readFileSync(path: string | URL): Uint8Array<ArrayBuffer>;
  export function readFileSync(path: string | URL, encoding: "utf8"): string;
  export function writeFileSync(path: string | URL, text: string): void;
  export function mkdtempSync(prefix: string): string;
  export function rmSync(path: string, options: { recursive: boolean }): void;
}

declare module "node:os" {
  export function tmpdir(): string;
}

declare module "node:path" {
  export function join(...parts: string[]): string;
}

declare module "node:test" {
  export function test(name: string, body: () => void): void;
  export function after(body: () => void): void;
}

declare module "node:zlib" {
  export function gzipSync(bytes: Uint8Array, options: { level: number; memLevel: number }): { toString(encoding: "base64"): string };
  export function gunzipSync(bytes: Uint8Array): Uint8Array;
}
