// Finds the options with which a side reaches the recall that all are compared at.
import { median } from "./compare.mjs";

const GOAL = 0.95;

export const SAMPLE = 100;

const recall = (found, exact) =>
  found.flatMap((ids, call) => ids.filter((id) => exact[call].includes(id))).length / exact.flat().length;

/**
 * The fastest `{ probes, refine }` that reach the goal, where 0 is a side's default, or nothing if none does.
 * `sample(options)` gives the time and the ids of each search, and `exact` has their true neighbours.
 */
export async function tune(sample, exact) {
  let best;
  await sample({ probes: 0, refine: 0 });
  for (const probes of [0, 1, 2, 3, 4, 6, 10, 16, 32]) {
    let before = -1;
    for (const refine of [0, 1, 2, 3, 5, 8, 12, 20, 40]) {
      const results = await sample({ probes, refine });
      const millis = median(results.map((result) => result.millis));
      const reached = recall(
        results.map((result) => result.answer),
        exact,
      );
      if (refine > 0 && best && millis > best.millis) break;
      if (reached >= GOAL && !(best?.millis < millis)) best = { millis, options: { probes, refine } };
      if ((reached >= GOAL && refine > 0) || (refine > 2 && reached === before)) break;
      before = reached;
    }
  }
  return best?.options;
}
