import { createHmac, randomBytes } from "node:crypto";
import { isSameSecret } from "./secrets.ts";

const LIFE_MS = 60_000;

/** One-time words for coordinators to sign. They are stamped rather than stored, so asking for many costs no memory. */
export class Challenges {
  readonly #key = randomBytes(32);
  readonly #spent = new Set<string>();

  issue(): string {
    return this.#stamped(`${Date.now()}-${randomBytes(8).toString("hex")}`);
  }

  /** True once for each challenge, so a token overheard on plain http is of no use. */
  redeem(challenge: string): boolean {
    const [issuedMs, nonce] = challenge.split("-");
    const isOurs = isSameSecret(challenge, this.#stamped(`${issuedMs}-${nonce}`));
    if (!isOurs || Date.now() - Number(issuedMs) >= LIFE_MS || this.#spent.has(challenge)) return false;
    this.#spent.add(challenge);
    setTimeout(() => this.#spent.delete(challenge), LIFE_MS).unref();
    return true;
  }

  #stamped(text: string): string {
    return `${text}-${createHmac("sha256", this.#key).update(text).digest("hex")}`;
  }
}
