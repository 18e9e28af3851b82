/** How far a full worker may go past its limit, as a part of it, until the turns that must give way end their steps. */
const OVERDRAFT = 0.25;
/** A worker that is short of memory still offers this many places. */
const FEWEST_PLACES = 256;

export interface Room {
  readonly maxSessions: number;
  /** Zero for no limit. */
  readonly maxPerTenant: number;
}

/** Divides a worker's places among tenants. A tenant may use them all until another has work. */
export class Shares<Holder> {
  readonly #mostPlaces: number;
  readonly #isShortOfMemory: () => boolean;
  #places: number;
  readonly #tenants = new Map<Holder, string>();
  readonly #held = new Map<string, number>();

  constructor(places: number, isShortOfMemory: () => boolean) {
    this.#mostPlaces = places;
    this.#isShortOfMemory = isShortOfMemory;
    this.#places = places;
  }

  add(holder: Holder, tenantId: string): void {
    this.#tenants.set(holder, tenantId);
    this.#count(tenantId, 1);
  }

  remove(holder: Holder): void {
    const tenantId = this.#tenants.get(holder);
    if (tenantId !== undefined) this.#count(tenantId, -1);
    this.#tenants.delete(holder);
  }

  /** How many places each tenant has. */
  held(): ReadonlyMap<string, number> {
    return this.#held;
  }

  /** What may be claimed now. Past the limit, that is only for a tenant with no place, or two fewer than the busiest. */
  room(): Room {
    this.#fitToMemory();
    const free = this.#places - this.#tenants.size;
    if (free > 0) return { maxSessions: free, maxPerTenant: 0 };
    const left = Math.ceil(this.#places * OVERDRAFT) + free;
    // One at a time, because each changes who is owed the next.
    return { maxSessions: Math.min(1, left), maxPerTenant: Math.max(1, this.#busiest() - 1) };
  }

  /** Asked between steps. True if the holder must leave, and from then on it is not counted. */
  givesWay(holder: Holder): boolean {
    const tenantId = this.#tenants.get(holder);
    if (tenantId === undefined || this.#tenants.size <= this.#places) return false;
    if (this.#held.get(tenantId) !== this.#busiest()) return false;
    this.remove(holder);
    return true;
  }

  #count(tenantId: string, change: number): void {
    const places = (this.#held.get(tenantId) ?? 0) + change;
    if (places > 0) this.#held.set(tenantId, places);
    else this.#held.delete(tenantId);
  }

  /** Short of memory, it keeps to the places that are taken, and so leaves the rest of the queue to other workers. */
  #fitToMemory(): void {
    const taken = this.#tenants.size;
    const isShort = taken >= FEWEST_PLACES && this.#isShortOfMemory();
    this.#places = isShort ? Math.min(this.#places, taken) : this.#mostPlaces;
  }

  /** The most places that one tenant holds. */
  #busiest(): number {
    return Math.max(...this.#held.values());
  }
}
