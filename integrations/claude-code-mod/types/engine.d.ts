// The part of Claude Code's mod API that this mod uses. The client's npm package ships no types for it.

export interface Block {
  type: string;
  text?: string;
  content?: string | Block[];
}

export interface Message {
  role: string;
  text: string;
  toolUses: object[];
  toolResults?: { tool_use_id: string; text: string; isError: boolean }[];
}

export interface Command {
  name: string;
  description: string;
  argumentHint: string;
}

export interface Route {
  model: string;
  effort?: string;
}

export interface Engine {
  clock: { now(): Promise<number>; every(ms: number, run: () => unknown): unknown };
  command: { register(command: Command): Promise<unknown> };
  model: { complete(request: object): Promise<object> };
  process: { run(argv: string[], options: { stdin: string }): Promise<{ stdout: string }> };
  prompt: { read(): Promise<{ text: string }>; fill(draft: { text: string }): Promise<{ isFilled: boolean }> };
  session: {
    id(): Promise<string>;
    messages(): Promise<Message[]>;
    messages(options: { as: 'api' }): Promise<{ content: string | Block[] }[]>;
    usage(options?: { breakdown: 'summary' }): Promise<{
      context: { tokens?: number; window: number; breakdown?: { autoCompactThreshold?: number } };
    }>;
  };
  ui: { invalidate(event: 'ui.render'): void; log(text: string): void };
}

type Hook<E, R = unknown> = ($: Engine, e: E, next: (e: E) => Promise<R>) => Promise<R>;

type Step = Route & { turnId: string; index: number; agentId?: string };
type Response = AsyncGenerator<unknown, { answer: string; toolUses: unknown[]; usage: object | null }>;
type StepHook = ($: Engine, e: Step, next: { (e: Step): Response; signal: { aborted: boolean } }) => Response;

interface On {
  (event: 'session.start' | 'turn.start', hook: Hook<object>): void;
  (event: 'turn.step', hook: StepHook): void;
  (event: 'turn.complete', hook: Hook<{ agentId?: string }>): void;
  (event: 'command.run', matcher: { command: string[] }, hook: Hook<{ command: string; args: string }>): void;
  (event: 'session.append', matcher: { door: 'command' }, hook: Hook<{ message: { content: Block[] } }>): void;
  (event: 'session.compact', hook: Hook<{ messages: Message[]; instructions?: string; agentId?: string }>): void;
  (event: 'ui.render', matcher: { component: 'PromptHint' }, hook: Hook<{ props: { tail?: string } }>): void;
}

export type Register = (on: On, options: { binary?: string }) => void;
