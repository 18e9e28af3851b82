import { invalid } from "@nanohermes/platform/errors";
import { isObject } from "@nanohermes/platform/json-text";
import { oneLine } from "@nanohermes/platform/text";
import type { JsonObject } from "../json.ts";

const MAX_COUNT = 2 ** 31;

/** A value in a client's request. Reading it as the wrong type refuses the request, and names the place. */
export class Field {
  readonly value: unknown;
  readonly path: string;

  constructor(value: unknown, path = "") {
    this.value = value;
    this.path = path;
  }

  /** Undefined if the value is missing or null. */
  get given(): Field | undefined {
    return this.value === undefined || this.value === null ? undefined : this;
  }

  at(name: string): Field {
    return new Field(this.given?.object()[name], this.path ? `${this.path}.${name}` : name);
  }

  object(): JsonObject {
    return isObject(this.value) ? this.value : this.refuse("must be an object");
  }

  /** A missing list is an empty one. */
  items(): Field[] {
    const list = this.value ?? [];
    if (!Array.isArray(list)) return this.refuse("must be an array");
    return list.map((item, index) => new Field(item, `${this.path}[${index}]`));
  }

  text(): string {
    return typeof this.value === "string" ? this.value.toWellFormed() : this.refuse("must be a string");
  }

  number(): number {
    return typeof this.value === "number" ? this.value : this.refuse("must be a number");
  }

  count(least = 1): number {
    const value = this.number();
    const fits = Number.isInteger(value) && value >= least && value < MAX_COUNT;
    return fits ? value : this.refuse(`must be a whole number from ${least} to ${MAX_COUNT - 1}`);
  }

  /** A missing flag is false. */
  flag(): boolean {
    const value = this.value ?? false;
    return typeof value === "boolean" ? value : this.refuse("must be true or false");
  }

  oneOf<const Choice extends string>(...choices: Choice[]): Choice {
    return choices.find((choice) => choice === this.value) ?? this.refuse(`must be one of ${choices.join(", ")}`);
  }

  refuse(rule: string): never {
    throw invalid(`${oneLine(this.path.toWellFormed(), 100)} ${rule}.`);
  }
}
