import type { CallContext, Listener } from "../core/listener.ts";
import type { Model, ModelKind } from "../core/model.ts";

/** Where models come from. Tests put scripted ones here. */
interface ModelSource {
  kindOf(name: string, listener: Listener): Promise<ModelKind>;
  resolve(name: string, listener: Listener): Promise<Model>;
}

export interface RunContext extends CallContext {
  readonly models: ModelSource;
  /** The digest of the study as its file has it. */
  readonly stated?: string | undefined;
}
