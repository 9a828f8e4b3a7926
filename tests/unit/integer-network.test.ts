import { readFile } from 'node:fs/promises';
import { test } from 'vitest';
import { checkIntegerNetwork } from '../kernels/integer-network.ts';

const load = async (file) => new Uint8Array(await readFile(`${import.meta.dirname}/../../public/models/${file}`));

test('the integer kernels give torchvision’s answers, whatever else is in the batch', () => checkIntegerNetwork(load));
