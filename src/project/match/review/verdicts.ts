import { addVerdict, applyVerdicts, type Judgement } from '../../../matching/record/judging.ts';
import { amend, type AmendParts } from '../catalogue/amending.ts';

/**
 * Saves verdicts as one step that can be undone. One that contradicts others is kept, and comes up for review. One that
 * would merge two individuals without the person's consent is held back, and stays open.
 */
export function judge(
  parts: AmendParts,
  judgements: Judgement[],
  verb: 'accept' | 'confirm' = 'confirm',
): Promise<{ heldBack: number }> {
  return amend(parts, judgements.length > 1 || verb === 'accept' ? verb : 'verdict', (draft) => {
    for (const { a, b, verdict } of judgements) {
      const isOnePhoto = parts.crops.get(a).image === parts.crops.get(b).image;
      if (isOnePhoto && verdict === 'same') throw new Error('Two crops of one photo cannot be one animal.');
    }
    if (!parts.settings.current.pack) return { heldBack: applyVerdicts(draft, judgements).length };
    // A volunteer keeps no catalogue.
    for (const pair of judgements) addVerdict(draft, pair);
    return { heldBack: 0 };
  });
}
