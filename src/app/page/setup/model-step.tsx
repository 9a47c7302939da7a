import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { TextField } from "../parts.tsx";
import { useCall } from "../server.ts";
import { DEFAULT_MODEL, duration, SUGGESTED, type TaskName } from "../words.ts";
import type { StepProps } from "./use-setup.ts";

/** `seconds` is for 1,000 characters on two cores. That of `large` is scaled by its size, and the rest are measured. */
const MODELS: Readonly<Record<string, { about: string; seconds: number }>> = {
  minilm: { about: "The quickest. It sees topics, and can learn from your labels.", seconds: 0.19 },
  small: { about: "Quick, and good at terms. It is too small for forms or risk.", seconds: 1.3 },
  smollm3: { about: "It reads well enough for forms, and takes its time.", seconds: 10 },
  large: { about: "For a machine with a graphics card. We have not measured it.", seconds: 29 },
};

/** A task's work, against reading the text once. A patient's prompt and reasons count as so many characters. */
const WORK: Readonly<Record<TaskName, number>> = {
  classify: 1,
  fill: 2,
  screen: 0.07,
  extract: 6,
  prognose: 1,
  fit: 0,
};
const [PATIENT, MOST_CORES] = [6000, 8];

export function ModelStep({ setup, reading, change }: StepProps): VNode {
  const { value } = useCall("models", {});
  const [wantsServer, setServed] = useState(false);
  const isServed = wantsServer || /^https?:/i.test(setup.model);
  const task = setup.task || "classify";
  const chosen = setup.model || (isServed ? "" : task === "screen" ? SUGGESTED.screen : DEFAULT_MODEL);
  const { items = 0, characters = 0 } = reading.understood ?? {};
  const work =
    (items * WORK[task] * (task === "prognose" ? PATIENT : characters)) /
    1000 /
    (Math.min(value?.cores ?? 2, MOST_CORES) / 2);
  const offered = (value?.models ?? []).filter(
    ({ name, kind }) =>
      name === chosen ||
      (name in MODELS && (kind === "language" ? task !== "screen" : task !== "extract" && task !== "prognose")),
  );
  const isEncoder = offered.some(({ name, kind }) => name === chosen && kind === "encoder");
  function choose(model: string): void {
    setServed(model === "");
    change({ model, ...(model === "minilm" && { lead: "" }) });
  }
  return (
    <>
      <fieldset class="cards" aria-label="The model">
        {offered.map(({ name, download, isHere }) => (
          <label key={name} class="card">
            <input type="radio" name="model" checked={!isServed && name === chosen} onChange={() => choose(name)} />
            <strong>
              {name} {name === SUGGESTED[task] && <span class="state finished">suggested</span>}
            </strong>
            <small>{MODELS[name]?.about}</small>
            <small class="facts">
              {download}, {isHere ? "on this computer" : "to download once"}
              <br />
              {MODELS[name] && items > 0 && `Perhaps ${duration(work * MODELS[name].seconds).replace("about ", "")}`}
            </small>
          </label>
        ))}
        <label class="card">
          <input type="radio" name="model" checked={isServed} onChange={() => choose("")} />
          <strong>A server</strong>
          <small>A model that Ollama, vLLM or your hospital runs.</small>
        </label>
      </fieldset>
      {value && !isServed && !offered.some(({ name }) => name === chosen) && <p>The study names the model {chosen}.</p>}
      {isServed && (
        <TextField
          label="The server's address, and its model"
          placeholder="http://localhost:11434/v1#qwen3:8b"
          value={setup.model}
          onChange={(model) => {
            setServed(true);
            change({ model: model.trim() });
          }}
        />
      )}
      {task === "fill" && isEncoder && (
        <p class="box">
          This model judges only topics, such as the organ. Other fields rest on the words of your form, and for free
          text you need a language model.
        </p>
      )}
      {task === "classify" && !isEncoder && !setup.multi && (
        <TextField
          label="Sentence that a label ends"
          hint="Without one, a small model tends to pick the first label."
          placeholder="The cancer studied is"
          value={setup.lead}
          onChange={(lead) => change({ lead })}
        />
      )}
    </>
  );
}
