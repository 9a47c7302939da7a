// The corrected C-index of models that are fitted to pure noise, whose true C-index is 0.5.
// Usage: node bench/optimism.js [COHORTS] [RESAMPLES]
import { seededRandom } from "../dist/core/random.js";
import { indexOnNoise } from "../scripts/simulated-noise.js";
import { check } from "./measure.js";

const [cohorts = 200, resamples = 20] = process.argv.slice(2).map(Number);
for (const [name, terms] of Object.entries({
  "20 variables": { variables: 20, features: 0 },
  "800 features, with selection": { variables: 0, features: 800 },
  "3 variables and 800 features": { variables: 3, features: 800 },
})) {
  const all = Array.from({ length: cohorts }, (_, i) => indexOnNoise(seededRandom(name, i), terms, resamples));
  const mean = (of) => all.reduce((sum, own) => sum + of(own), 0) / cohorts;
  const [apparent, corrected] = [mean((own) => own.apparent), mean((own) => own.value)];
  const covered = mean(({ low, high }) => low <= 0.5 && high >= 0.5);
  check(
    `${name}: the mean C-index is ${apparent.toFixed(3)}, and corrected ${corrected.toFixed(3)} (target 0.47 to 0.53). ${(100 * covered).toFixed(0)}% of the intervals hold 0.5`,
    Math.abs(corrected - 0.5) <= 0.03,
  );
}
