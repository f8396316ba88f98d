// What the mod and `forestall mod` say to each other. `events.rs` has the same shapes.

import type { Command, Message, Route } from './engine';

/** What is added when an event is told again. */
interface Fetched {
  messages?: Message[];
  completion?: object;
  completions?: object[];
  carry?: unknown;
}

interface Size {
  tokens?: number;
  window: number;
  autoCompactAt?: number;
}

export type Event = Fetched &
  (
    | { event: 'start' | 'stepFailed' }
    | ({ event: 'status'; turnStartedAt?: number } & Size)
    | { event: 'step'; turnId: string; index: number; model: string; tokens?: number }
    | { event: 'complete'; hasDraft: boolean }
    | { event: 'command'; command: string; args: string }
    | { event: 'record'; text: string }
    | ({ event: 'compact'; blockTypes: string[]; instructions?: string } & Size)
  );

export interface Answer {
  /** The end of the bottom row. */
  tail?: string;
  commands?: Command[];
  route?: Route;
  text?: string;
  /** What to put in the editor. */
  fill?: string;
  /** The new text of tool results, by their calls' ids. */
  shortened?: Record<string, string>;
  needsMessages?: true;
  /** A request for `$.model.complete`. */
  complete?: object;
  /** Several, to be made side by side, and what to hand back with their replies. */
  completeAll?: object[];
  carry?: unknown;
}
