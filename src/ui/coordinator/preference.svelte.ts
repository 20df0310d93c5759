/** A choice that this browser remembers. */
export class Preference<Value extends string> {
  readonly #key: string;
  #value: Value | undefined;

  constructor(name: string) {
    this.#key = `tabfarm-1/${name}`;
    this.#value = $state((localStorage.getItem(this.#key) as Value | null) ?? undefined);
  }

  get value(): Value | undefined {
    return this.#value;
  }

  set value(value: Value) {
    this.#value = value;
    localStorage.setItem(this.#key, value);
  }
}
